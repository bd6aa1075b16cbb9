add_executable(shower-benchmarks main.cpp navigation.cpp samplers.cpp showers.cpp tables.cpp)
target_link_libraries(shower-benchmarks PRIVATE shower_backend shower_io benchmark::benchmark)
target_compile_definitions(shower-benchmarks PRIVATE
  SHOWERBENCH_GEOMETRIES="${PROJECT_SOURCE_DIR}/problems/geometry")
