add_library(shower_geometry STATIC
  solids/boolean_compiler.cpp
  tree/bvh_builder.cpp
  tree/bvh_grid_builder.cpp
  tree/census.cpp
  tree/radial_tree.cpp
  solids/convex_body.cpp
  dissection/curved_face.cpp
  dissection/dissector.cpp
  dissection/formula.cpp
  dissection/piece.cpp
  dissection/solid_terms.cpp
  geometry.cpp
  navigation/landmark.cpp
  solids/outline.cpp
  overlaps/overlaps.cpp
  overlaps/findings.cpp
  overlaps/probe.cpp
  overlaps/survey.cpp
  overlaps/suspects.cpp
  navigation/probes.cpp
  solids/solid_store.cpp
  surfaces/logic.cpp
  surfaces/region_store.cpp
  surfaces/shapes.cpp
  surfaces/surface_table.cpp
  navigation/trace.cpp
  voxels/voxel_store.cpp)
target_link_libraries(shower_geometry PUBLIC shower_core shower_materials)

if(SHOWERBENCH_TESTS)
  add_library(geometry_samples STATIC tests/oracle.cpp tests/samples.cpp)
  target_link_libraries(geometry_samples PUBLIC shower_geometry)
  set_target_properties(geometry_samples PROPERTIES UNITY_BUILD OFF)
  target_compile_options(geometry_samples PRIVATE -O1)
endif()

showerbench_add_test(geometry_test WHOLE
  SOURCES tests/navigator_test.cpp tests/solids_test.cpp tests/surfaces_test.cpp
  LIBRARIES geometry_samples)
