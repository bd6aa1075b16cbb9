add_library(shower_transport STATIC
  cell_masses.cpp dose_scores.cpp dose_tally.cpp gun.cpp hits.cpp intake.cpp majorants.cpp
  readout.cpp setup.cpp totals.cpp volume_names.cpp)
target_link_libraries(shower_transport PUBLIC shower_field shower_geometry shower_physics)
