add_library(shower_backend STATIC
  cpu_dosimetry.cpp cpu_worker.cpp dose_batches.cpp event_flow.cpp pack_worker.cpp rank_share.cpp
  resources.cpp run.cpp scheduler.cpp slices.cpp track_service.cpp workers.cpp)
target_link_libraries(shower_backend PUBLIC shower_transport)
set_source_files_properties(cpu_dosimetry.cpp cpu_worker.cpp pack_worker.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_sources(shower_backend PRIVATE markers.cpp ranges.cpp trace_file.cpp)
target_link_libraries(shower_backend PRIVATE ${CMAKE_DL_LIBS})
# NVTX is only headers, which come with the CUDA toolkit.
find_path(SHOWERBENCH_NVTX_FOLDER nvtx3/nvToolsExt.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
if(SHOWERBENCH_NVTX_FOLDER)
  set_source_files_properties(markers.cpp PROPERTIES
    COMPILE_DEFINITIONS SHOWERBENCH_NVTX COMPILE_OPTIONS "-idirafter;${SHOWERBENCH_NVTX_FOLDER}")
endif()

if(COMMAND add_gpu_source)
  include(cuda/sources.cmake)
else()
  target_sources(shower_backend PRIVATE gpu_absent.cpp)
endif()

showerbench_add_test(backend_test
  SOURCES tests/dose_test.cpp tests/pack_worker_test.cpp
    tests/event_flow_test.cpp tests/hard_tracking_test.cpp tests/reference_showers_test.cpp
    tests/resources_test.cpp tests/run_test.cpp tests/scheduler_test.cpp tests/single_precision_test.cpp
    tests/track_service_test.cpp
  LIBRARIES shower_backend shower_io nlohmann_json::nlohmann_json)

showerbench_add_test(loopers_test SOURCES tests/loopers_test.cpp LIBRARIES shower_backend)
