foreach(parser events expression field_map gdml input meta_image rays spectrum)
  add_executable(fuzz-${parser} ${parser}.cpp)
  target_link_libraries(fuzz-${parser} PRIVATE shower_event_io shower_geometry)
  target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
endforeach()

add_executable(fuzz-callgrind callgrind.cpp ${PROJECT_SOURCE_DIR}/harness/runner/callgrind.cpp)
target_link_libraries(fuzz-callgrind PRIVATE harness_support)
target_link_options(fuzz-callgrind PRIVATE -fsanitize=fuzzer)
