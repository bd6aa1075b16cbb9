add_library(shower_field STATIC field_map.cpp)
target_link_libraries(shower_field PUBLIC shower_geometry)

showerbench_add_test(field_test
  SOURCES tests/field_map_test.cpp tests/helix_test.cpp tests/propagate_test.cpp
  LIBRARIES geometry_samples shower_field)
