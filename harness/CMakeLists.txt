# The harness spends its time waiting for the engine.
add_compile_options(-O1)

find_package(Boost 1.71 REQUIRED)
find_package(CURL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# One layer of the harness: harness_add_layer(FOLDER SOURCES ... LIBRARIES ...).
function(harness_add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  add_library(harness_${folder} STATIC ${arg_SOURCES})
  target_include_directories(harness_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(harness_${folder} PUBLIC ${arg_LIBRARIES})
endfunction()

harness_add_layer(support
  SOURCES child.cpp countdown.cpp files.cpp json.cpp privacy.cpp process.cpp table.cpp terminal.cpp
    words.cpp
  LIBRARIES shower_json OpenSSL::Crypto Threads::Threads ZLIB::ZLIB)
harness_add_layer(fetch
  SOURCES download.cpp
  LIBRARIES harness_support CURL::libcurl)
harness_add_layer(catalog
  SOURCES amd_gpus.cpp case.cpp detect.cpp node.cpp problem.cpp problem_files.cpp site.cpp
    system.cpp
  LIBRARIES harness_support ${CMAKE_DL_LIBS})
harness_add_layer(results
  SOURCES case_result.cpp energy.cpp history.cpp old_executable.cpp run_folder.cpp scaling.cpp
    settings.cpp stored_digests.cpp summary.cpp tuning.cpp
  LIBRARIES harness_catalog)
harness_add_layer(engines
  SOURCES celer_sim.cpp engine.cpp execute.cpp google_benchmark.cpp outputs.cpp
    plain_command.cpp shower_sim.cpp
  LIBRARIES harness_results)
harness_add_layer(runner
  SOURCES callgrind.cpp instructions.cpp measure.cpp meter.cpp progress.cpp sensors.cpp
    size_book.cpp sizing.cpp turn.cpp
  LIBRARIES harness_engines)
harness_add_layer(profile
  SOURCES bounds.cpp counters.cpp passes.cpp profile.cpp profilers.cpp
  LIBRARIES harness_runner)
harness_add_layer(launch
  SOURCES launch.cpp source_tree.cpp
  LIBRARIES harness_runner)
harness_add_layer(import
  SOURCES celeritas.cpp
  LIBRARIES harness_engines)
harness_add_layer(verdicts
  SOURCES change_points.cpp conditions.cpp formats.cpp judge.cpp judgement.cpp kernels.cpp
    memory.cpp physics.cpp physics_line.cpp replay.cpp same_bits.cpp standing.cpp statistics.cpp
    time_line.cpp timeline.cpp timing.cpp versus.cpp work.cpp
  LIBRARIES harness_results Boost::boost)
harness_add_layer(gate
  SOURCES comment.cpp comparison.cpp work_trials.cpp
  LIBRARIES harness_runner harness_verdicts)
harness_add_layer(validation
  SOURCES agreement.cpp findings.cpp reference.cpp scores.cpp simulate.cpp trial.cpp
  LIBRARIES harness_engines)
harness_add_layer(measured
  SOURCES backscatter.cpp catalogue.cpp check.cpp data_table.cpp fano.cpp hanson.cpp lockwood.cpp
    report.cpp sampler.cpp scene.cpp slicing.cpp target.cpp tg195.cpp
  LIBRARIES harness_validation Boost::boost)
harness_add_layer(tryout
  SOURCES answer.cpp beam.cpp inspection.cpp mode_runner.cpp user_input.cpp wording.cpp
  LIBRARIES harness_validation)
harness_add_layer(studies
  SOURCES accuracy.cpp scale.cpp search.cpp trial_book.cpp
  LIBRARIES harness_runner harness_verdicts)
harness_add_layer(tasks
  SOURCES bisect.cpp confirm.cpp fetch.cpp gate.cpp locations.cpp measured.cpp nightly.cpp plots.cpp
    profile.cpp prune.cpp run.cpp scale.cpp shelf.cpp try_out.cpp tune.cpp workbench.cpp
  LIBRARIES harness_fetch harness_gate harness_launch harness_measured harness_profile
    harness_studies harness_tryout)

add_executable(showerbench
  cli/accept.cpp cli/bisect.cpp cli/check.cpp cli/digests.cpp cli/fetch.cpp cli/gate.cpp
  cli/history.cpp cli/import.cpp cli/list.cpp cli/nightly.cpp cli/profile.cpp cli/prune.cpp
  cli/run.cpp cli/scale.cpp cli/show.cpp cli/system_detect.cpp
  # The unity build's second batch: it alone reads CLI11, which is slow to compile.
  cli/completion.cpp cli/help.cpp cli/main.cpp cli/try.cpp cli/tune.cpp cli/validate.cpp
  cli/versus.cpp)
target_link_libraries(showerbench PRIVATE harness_import harness_tasks CLI11::CLI11)
file(RELATIVE_PATH data_from_programs
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/showerbench)
target_compile_definitions(harness_tasks PUBLIC
  SHOWERBENCH_VERSION="${PROJECT_VERSION}"
  SHOWERBENCH_CHECKOUT="${PROJECT_SOURCE_DIR}"
  SHOWERBENCH_DATA_FROM_PROGRAMS="${data_from_programs}")

install(TARGETS showerbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/problems ${PROJECT_SOURCE_DIR}/systems
  DESTINATION ${CMAKE_INSTALL_DATADIR}/showerbench)

if(SHOWERBENCH_TESTS)
  add_subdirectory(tests)
endif()
