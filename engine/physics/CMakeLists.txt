add_library(shower_physics STATIC
  bremsstrahlung.cpp compton.cpp deviates.cpp element.cpp ionisation.cpp lepton_rows.cpp
  medium_model.cpp pair_production.cpp photoelectric.cpp photon_rows.cpp physics.cpp
  production_cuts.cpp rayleigh.cpp seltzer_berger.cpp single_tables.cpp
  urban_mean_free_path.cpp urban_parameters.cpp)
target_link_libraries(shower_physics PUBLIC shower_core shower_materials)

showerbench_add_test(physics_test
  SOURCES tests/continuous_test.cpp tests/interactions_test.cpp tests/statistics.cpp
          tests/tables_test.cpp
  LIBRARIES shower_physics nlohmann_json::nlohmann_json)
