add_library(shower_physics STATIC
  lepton/bremsstrahlung.cpp photon/compton.cpp deviates.cpp atom/element.cpp lepton/ionisation.cpp tables/lepton_rows.cpp
  tables/medium_model.cpp photon/pair_production.cpp tables/photon_rows.cpp physics.cpp
  tables/production_cuts.cpp lepton/seltzer_berger.cpp tables/single_tables.cpp
  choices.cpp lepton/inner_shells.cpp tables/atom_arrays.cpp scattering/elastic_model.cpp
  scattering/urban_mean_free_path.cpp scattering/urban_parameters.cpp)
target_link_libraries(shower_physics PUBLIC shower_core shower_materials)

showerbench_add_test(physics_test
  SOURCES tests/continuous_test.cpp tests/interactions_test.cpp tests/precise_test.cpp
          tests/statistics.cpp tests/tables_test.cpp
  LIBRARIES shower_physics nlohmann_json::nlohmann_json)
