add_library(shower_geometry STATIC
  boolean_compiler.cpp
  bvh_builder.cpp
  bvh_grid_builder.cpp
  census.cpp
  convex_body.cpp
  dissection/curved_face.cpp
  dissection/dissector.cpp
  dissection/formula.cpp
  dissection/piece.cpp
  dissection/solid_terms.cpp
  geometry.cpp
  landmark.cpp
  outline.cpp
  overlaps.cpp
  overlaps_findings.cpp
  overlaps_probe.cpp
  overlaps_survey.cpp
  overlaps_suspects.cpp
  probes.cpp
  solid_store.cpp
  surfaces/logic.cpp
  surfaces/region_store.cpp
  surfaces/shapes.cpp
  surfaces/surface_table.cpp
  trace.cpp
  voxel_store.cpp)
target_link_libraries(shower_geometry PUBLIC shower_core shower_materials)

if(SHOWERBENCH_TESTS)
  add_library(geometry_samples STATIC tests/oracle.cpp tests/samples.cpp)
  target_link_libraries(geometry_samples PUBLIC shower_geometry)
  set_target_properties(geometry_samples PROPERTIES UNITY_BUILD OFF)
  target_compile_options(geometry_samples PRIVATE -O1)
endif()

showerbench_add_test(geometry_test
  SOURCES tests/navigator_test.cpp tests/solids_test.cpp tests/surfaces_test.cpp
  LIBRARIES geometry_samples)
