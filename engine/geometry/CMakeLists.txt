add_library(shower_geometry STATIC bvh_builder.cpp geometry.cpp solid_store.cpp trace.cpp)
target_link_libraries(shower_geometry PUBLIC shower_core shower_materials)
