add_library(shower_backend STATIC
  cpu_worker.cpp event_flow.cpp resources.cpp run.cpp scheduler.cpp slices.cpp track_service.cpp)
target_link_libraries(shower_backend PUBLIC shower_transport)

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(shower_backend PRIVATE
    cuda/aligned_boxes.cu cuda/all_solids.cu cuda/extended.cu cuda/gpu.cu cuda/simple_solids.cu)
  target_compile_options(shower_backend PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
else()
  target_sources(shower_backend PRIVATE gpu_absent.cpp)
endif()

showerbench_add_test(backend_test
  SOURCES tests/event_flow_test.cpp tests/hard_tracking_test.cpp tests/reference_showers_test.cpp
    tests/run_test.cpp tests/scheduler_test.cpp tests/track_service_test.cpp
  LIBRARIES shower_backend shower_io nlohmann_json::nlohmann_json)
