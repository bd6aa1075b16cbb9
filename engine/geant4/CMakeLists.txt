if(SHOWERBENCH_GEANT4)
  include(find.cmake)
endif()
if(NOT TARGET shower_geant4)
  return()
endif()
# Geant4's headers hold static data, of which a process must have one copy.
set(CMAKE_CXX_VISIBILITY_PRESET default)

add_library(shower_offload OBJECT
  offload/delivery.cpp
  offload/engine.cpp
  offload/exported_detector.cpp
  offload/exported_field.cpp
  offload/geometry/aimed_rays.cpp
  offload/geometry/daughters.cpp
  offload/geometry/matter.cpp
  offload/geometry/primitive_shapes.cpp
  offload/geometry/ray_check.cpp
  offload/geometry/replica_slices.cpp
  offload/geometry/shape_list.cpp
  offload/geometry/solid_reader.cpp
  offload/geometry/transforms.cpp
  offload/geometry/volume_tree.cpp
  offload/offload_physics.cpp
  offload/tracking_manager.cpp)
set_target_properties(shower_offload PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(shower_offload PUBLIC offload/include)
target_link_libraries(shower_offload PUBLIC shower_backend shower_geant4 shower_io)

add_library(showerbench_offload SHARED)
target_link_libraries(showerbench_offload PRIVATE shower_offload PUBLIC shower_geant4)
target_link_options(showerbench_offload PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_include_directories(showerbench_offload INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/offload/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(showerbench_offload INTERFACE cxx_std_17)
set_target_properties(showerbench_offload PROPERTIES EXPORT_NAME offload SOVERSION 0)
set_target_properties(shower_geant4 PROPERTIES EXPORT_NAME geant4)

add_executable(shower-g4
  app/actions.cpp
  app/construction.cpp
  app/copy_solids.cpp
  app/feed.cpp
  app/field.cpp
  app/gdml_world.cpp
  app/looper_watch.cpp
  app/main.cpp
  app/matched_volumes.cpp
  app/phantom.cpp
  app/physics_list.cpp
  app/readout.cpp
  app/run.cpp
  app/scorer.cpp
  app/split_regions.cpp
  app/voxel_navigator.cpp)
target_link_libraries(shower-g4 PRIVATE shower_console shower_offload CLI11::CLI11)
# The linker would look for what HDF5 needs among Geant4's libraries, where the loader does not.
target_link_options(shower-g4 PRIVATE LINKER:--allow-shlib-undefined)
set_target_properties(shower-g4 PROPERTIES BUILD_WITH_INSTALL_RPATH ON)  # As for shower-sim.
target_compile_definitions(shower-g4 PRIVATE SHOWERBENCH_GEANT4_BUILD="${geant4_build}")
list(JOIN geant4_data "\",\n\"" data_entries)
file(CONFIGURE OUTPUT geant4_data.inc CONTENT "\"${data_entries}\"\n")
target_include_directories(shower-g4 PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# These point into one machine's Geant4, so they are installed and not packaged.
include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/showerbench)
write_basic_package_version_file(showerbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS shower-g4 COMPONENT geant4)
install(TARGETS showerbench_offload shower_geant4 EXPORT showerbench COMPONENT geant4)
install(DIRECTORY offload/include/ TYPE INCLUDE COMPONENT geant4)
install(EXPORT showerbench NAMESPACE showerbench:: FILE showerbenchConfig.cmake
  DESTINATION ${package} COMPONENT geant4)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/showerbenchConfigVersion.cmake
  DESTINATION ${package} COMPONENT geant4)

if(NOT SHOWERBENCH_TESTS)
  return()
endif()
showerbench_add_test(shower_g4_test
  SOURCES tests/gdml_g4_test.cpp tests/shower_g4_test.cpp
  LIBRARIES shower_core nlohmann_json::nlohmann_json)
target_compile_definitions(shower_g4_test PRIVATE SHOWER_G4="$<TARGET_FILE:shower-g4>")
add_dependencies(shower_g4_test shower-g4)

showerbench_add_test(offload_geometry_test
  SOURCES tests/geometry_reading_test.cpp tests/random_geometry.cpp tests/random_solids.cpp
  LIBRARIES shower_offload)

showerbench_add_test(offload_test
  SOURCES tests/against_geant4_test.cpp tests/offload_test.cpp tests/refusal_test.cpp
  LIBRARIES showerbench_offload)
target_include_directories(offload_test PRIVATE ${PROJECT_SOURCE_DIR}/engine ${CMAKE_CURRENT_BINARY_DIR})

# For clang-tidy. scripts/test-install builds it as a user would.
add_executable(calorimeter EXCLUDE_FROM_ALL example/calorimeter.cpp)
target_link_libraries(calorimeter PRIVATE showerbench_offload)
