add_executable(fake_engine fake_engine.cpp)
target_link_libraries(fake_engine PRIVATE harness_support)

add_executable(fake_benchmarks fake_benchmarks.cpp)
target_link_libraries(fake_benchmarks PRIVATE benchmark::benchmark_main)

add_executable(fake_worker fake_worker.cpp)
target_link_libraries(fake_worker PRIVATE benchmark::benchmark)
target_compile_options(fake_worker PRIVATE -g1)
add_library(fake_nvml MODULE fake_nvml.cpp)
set_target_properties(fake_benchmarks fake_engine fake_nvml fake_worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)

showerbench_add_test(harness_test
  SOURCES adapters_test.cpp amd_test.cpp bad_input_test.cpp catalog_test.cpp check_test.cpp
    digests_test.cpp failure_test.cpp geant4_modes_test.cpp import_test.cpp nightly_test.cpp
    node_test.cpp resume_test.cpp run_test.cpp sizing_test.cpp slurm_test.cpp statistics_test.cpp
    support_test.cpp validate_test.cpp variations_test.cpp workspace.cpp
    energy_test.cpp profile_test.cpp scale_test.cpp tune_test.cpp
    gate_test.cpp lists_test.cpp other_programs_test.cpp outputs_test.cpp standing_test.cpp
    try_test.cpp
  LIBRARIES harness_launch harness_profile harness_validation harness_verdicts)
add_dependencies(harness_test fake_benchmarks fake_engine fake_nvml fake_worker showerbench)
# These tests spend their time in other programs, so optimising them would only slow the build.
target_compile_options(harness_test PRIVATE -O0)
target_compile_definitions(harness_test PRIVATE
  SHOWERBENCH_PROGRAM="$<TARGET_FILE:showerbench>"
  FAKE_BENCHMARKS="$<TARGET_FILE:fake_benchmarks>"
  FAKE_ENGINE="$<TARGET_FILE:fake_engine>"
  FAKE_WORKER="$<TARGET_FILE:fake_worker>"
  FAKE_NVML_FOLDER="$<TARGET_FILE_DIR:fake_nvml>")
