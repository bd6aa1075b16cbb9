add_library(shower_backend STATIC
  cpu/cpu_worker.cpp event_flow.cpp event_output.cpp rank_share.cpp run.cpp
  schedule/dose_batches.cpp schedule/resources.cpp schedule/scheduler.cpp schedule/slices.cpp
  schedule/workers.cpp steps/row_arena.cpp steps/step_record.cpp steps/step_service.cpp
  steps/tape.cpp track_service.cpp)
target_link_libraries(shower_backend PUBLIC shower_transport)
# Forced inlining is four fifths of the time that a worker takes to compile.
if(DEFINED ENV{SHOWERBENCH_QUICK_BUILD})
  set(quick_options -O2 -DSHOWER_FREE_INLINING)
endif()
function(add_worker features)
  foreach(real ${ARGN})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/workers/${features}_${real}.cpp)
    configure_file(cpu/worker.cpp.in ${source} @ONLY)
    target_sources(shower_backend PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES
      SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${quick_options}")
  endforeach()
endfunction()
add_worker(plain_features double float)
add_worker(hit_features double)
add_worker(step_features double)
add_worker(all_features double float)

target_sources(shower_backend PRIVATE profiling/markers.cpp profiling/ranges.cpp profiling/trace_file.cpp)
target_link_libraries(shower_backend PRIVATE ${CMAKE_DL_LIBS})
# NVTX is only headers, which come with the CUDA toolkit.
find_path(SHOWERBENCH_NVTX_FOLDER nvtx3/nvToolsExt.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
if(SHOWERBENCH_NVTX_FOLDER)
  set_source_files_properties(profiling/markers.cpp PROPERTIES
    COMPILE_DEFINITIONS SHOWERBENCH_NVTX COMPILE_OPTIONS "-idirafter;${SHOWERBENCH_NVTX_FOLDER}")
endif()

if(COMMAND add_gpu_source)
  include(cuda/sources.cmake)
else()
  target_sources(shower_backend PRIVATE gpu_absent.cpp)
endif()

# A new test needs no line here.
file(GLOB tests CONFIGURE_DEPENDS tests/*_test.cpp)
showerbench_add_test(backend_test
  SOURCES ${tests} LIBRARIES shower_backend shower_io nlohmann_json::nlohmann_json)
if(SHOWERBENCH_TESTS)
  set_target_properties(backend_test PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endif()
