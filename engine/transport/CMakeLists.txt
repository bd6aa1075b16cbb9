add_library(shower_transport STATIC
  hits.cpp intake.cpp readout.cpp setup.cpp totals.cpp volume_names.cpp)
target_link_libraries(shower_transport PUBLIC shower_field shower_geometry shower_physics)
