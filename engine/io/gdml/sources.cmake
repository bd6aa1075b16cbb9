add_io_sources(gdml
  check_report.cpp
  gdml.cpp
  gdml/assemble.cpp
  gdml/budget.cpp
  gdml/defines.cpp
  gdml/document.cpp
  gdml/evaluator.cpp
  gdml/expansion.cpp
  gdml/folder.cpp
  gdml/functions.cpp
  gdml/geant4_copy.cpp
  gdml/materials.cpp
  gdml/regions.cpp
  gdml/structure.cpp
  gdml/units.cpp
  gdml/xml.cpp)
add_io_sources(gdml_solids
  gdml/angles.cpp
  gdml/arb8.cpp
  gdml/curved_solids.cpp
  gdml/mesh_repair.cpp
  gdml/outlined_solids.cpp
  gdml/parameters.cpp
  gdml/primitives.cpp
  gdml/slices.cpp
  gdml/slicing.cpp
  gdml/solids.cpp
  gdml/tessellated.cpp)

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
