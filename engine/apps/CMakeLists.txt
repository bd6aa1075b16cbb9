add_library(shower_console OBJECT cpu_check.cpp messages.cpp progress.cpp)
target_link_libraries(shower_console PUBLIC shower_core)

add_executable(shower-sim check.cpp commands.cpp main.cpp)
target_link_libraries(shower-sim PRIVATE shower_backend shower_console shower_io CLI11::CLI11)
install(TARGETS shower-sim)

showerbench_add_test(shower_sim_test
  SOURCES tests/shower_sim_test.cpp
  LIBRARIES shower_core nlohmann_json::nlohmann_json)
if(SHOWERBENCH_TESTS)
  target_compile_definitions(shower_sim_test PRIVATE SHOWER_SIM="$<TARGET_FILE:shower-sim>")
  add_dependencies(shower_sim_test shower-sim)
endif()
