add_executable(fake_engine fake_engine.cpp)
target_link_libraries(fake_engine PRIVATE harness_support)

add_library(fake_nvml MODULE fake_nvml.cpp)
set_target_properties(fake_engine fake_nvml PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)

showerbench_add_test(harness_test
  SOURCES bad_input_test.cpp catalog_test.cpp failure_test.cpp resume_test.cpp run_test.cpp
    sizing_test.cpp support_test.cpp workspace.cpp
  LIBRARIES harness_runner)
add_dependencies(harness_test fake_engine fake_nvml showerbench)
target_compile_definitions(harness_test PRIVATE
  SHOWERBENCH_PROGRAM="$<TARGET_FILE:showerbench>"
  FAKE_ENGINE="$<TARGET_FILE:fake_engine>"
  FAKE_NVML_FOLDER="$<TARGET_FILE_DIR:fake_nvml>")
