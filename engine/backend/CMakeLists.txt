add_library(shower_backend STATIC
  cpu_worker.cpp event_flow.cpp rank_share.cpp resources.cpp run.cpp scheduler.cpp slices.cpp
  track_service.cpp)
target_link_libraries(shower_backend PUBLIC shower_transport)

if(COMMAND add_gpu_source)
  include(cuda/sources.cmake)
else()
  target_sources(shower_backend PRIVATE gpu_absent.cpp)
endif()

showerbench_add_test(backend_test
  SOURCES tests/event_flow_test.cpp tests/hard_tracking_test.cpp tests/reference_showers_test.cpp
    tests/run_test.cpp tests/scheduler_test.cpp tests/single_precision_test.cpp
    tests/track_service_test.cpp
  LIBRARIES shower_backend shower_io nlohmann_json::nlohmann_json)
