add_io_sources(gdml
  result/check_report.cpp
  gdml.cpp
  gdml/assemble.cpp
  gdml/budget.cpp
  gdml/values/defines.cpp
  gdml/text/document.cpp
  gdml/values/evaluator.cpp
  gdml/text/folder.cpp
  gdml/values/functions.cpp
  gdml/text/geant4_copy.cpp
  gdml/materials.cpp
  gdml/regions.cpp
  gdml/structure.cpp
  gdml/values/units.cpp
  gdml/text/xml.cpp)
add_io_sources(gdml_solids
  gdml/solids/angles.cpp
  gdml/solids/arb8.cpp
  gdml/solids/curved_solids.cpp
  gdml/solids/mesh_repair.cpp
  gdml/solids/outlined_solids.cpp
  gdml/copies/parameters.cpp
  gdml/solids/primitives.cpp
  gdml/copies/slices.cpp
  gdml/copies/slicing.cpp
  gdml/solids/solids.cpp
  gdml/solids/tessellated.cpp)

showerbench_add_test(gdml_test
  SOURCES tests/check_test.cpp tests/gdml_files_test.cpp tests/gdml_leniency_test.cpp
    tests/gdml_limits_test.cpp
    tests/gdml_materials_test.cpp tests/gdml_structure_test.cpp tests/gdml_test.cpp
  LIBRARIES shower_io shower_geometry nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(io_solids_test
  SOURCES tests/gdml_solids_test.cpp tests/reference_rays_test.cpp
  LIBRARIES shower_io geometry_samples nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(io_showers_test
  SOURCES tests/gdml_showers_test.cpp
  LIBRARIES shower_backend shower_io ZLIB::ZLIB)
