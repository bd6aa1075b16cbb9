if(SHOWERBENCH_GEANT4)
  include(find.cmake)
endif()
if(NOT TARGET shower_geant4)
  return()
endif()
# Geant4's headers hold static data, of which a process must have one copy.
set(CMAKE_CXX_VISIBILITY_PRESET default)

# What shower-g4 and the library share.
file(GLOB sources CONFIGURE_DEPENDS offload/geometry/*.cpp)
add_library(shower_offload OBJECT ${sources} offload/summed/engine.cpp offload/summed/held_tracks.cpp)
set_target_properties(shower_offload PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(shower_offload PUBLIC shower_backend shower_geant4 shower_io)

file(GLOB sources CONFIGURE_DEPENDS offload/*.cpp offload/plan/*.cpp offload/replay/*.cpp)
add_library(showerbench_offload SHARED ${sources} offload/summed/delivery.cpp)
set_target_properties(showerbench_offload PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# A step's replay calls many small functions of its own, and of Geant4's headers.
target_compile_options(showerbench_offload PRIVATE
  -fno-semantic-interposition -fvisibility-inlines-hidden -fno-plt)
target_link_libraries(showerbench_offload PRIVATE shower_offload PUBLIC shower_geant4)
target_link_options(showerbench_offload PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_include_directories(showerbench_offload PUBLIC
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
  app/tracking_manager.cpp
  app/voxel_navigator.cpp)
set_target_properties(shower-g4 PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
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
  SOURCES tests/against_geant4_test.cpp tests/fields_test.cpp tests/handing_back_test.cpp
    tests/managers_test.cpp tests/offload_test.cpp tests/steps_test.cpp
  LIBRARIES showerbench_offload)
target_include_directories(offload_test PRIVATE ${PROJECT_SOURCE_DIR}/engine ${CMAKE_CURRENT_BINARY_DIR})

# For clang-tidy. scripts/test-install builds it as a user would.
add_executable(calorimeter EXCLUDE_FROM_ALL example/calorimeter.cpp)
target_link_libraries(calorimeter PRIVATE showerbench_offload)
