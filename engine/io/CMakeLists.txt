find_package(EXPAT 2.4 REQUIRED)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)

set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(shower_build_info
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${build_info} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
    -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    -DCUDA=${SHOWERBENCH_CUDA_VERSION} -DHIP=${SHOWERBENCH_HIP_VERSION} -DTYPE=$<CONFIG>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/build_info.cmake
  BYPRODUCTS ${build_info} COMMENT "Finding the commit" VERBATIM)

add_library(shower_io STATIC ${build_info})
set_target_properties(shower_io PROPERTIES UNITY_BUILD_MODE GROUP)

# Adds files that are compiled as one.
function(add_io_sources group)
  target_sources(shower_io PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()

add_io_sources(run
  events/hepmc_events.cpp events/records.cpp events/weight_names.cpp files/output_file.cpp
  files/text_file.cpp input/input.cpp input/key_check.cpp input/key_pages.cpp input/key_table.cpp
  input/outputs.cpp input/primaries.cpp input/rays.cpp result/dose_files.cpp result/host.cpp
  result/result.cpp)
foreach(part gdml images tables)
  include(${part}/sources.cmake)
endforeach()
add_dependencies(shower_io shower_build_info)
target_link_libraries(shower_io
  PUBLIC shower_core shower_field shower_json shower_materials shower_transport
  PRIVATE EXPAT::EXPAT Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)

# Apart, so that the offload brings no HDF5 into a program that may have its own.
add_library(shower_event_io STATIC
  events/crossing_events.cpp events/event_file.cpp hdf5/library.cpp hdf5/reader.cpp hdf5/writer.cpp
  outputs/crossings_hdf5.cpp outputs/hits_csv.cpp outputs/hits_hdf5.cpp outputs/run_files.cpp
  outputs/showers_hdf5.cpp)
target_link_libraries(shower_event_io PUBLIC shower_io PRIVATE HDF5::HDF5)

showerbench_add_test(io_test
  SOURCES tests/event_file_test.cpp tests/json_test.cpp
  LIBRARIES shower_event_io shower_geometry nlohmann_json::nlohmann_json ZLIB::ZLIB)

# HepMC3 is under the GPL, so only this test links it.
find_package(HepMC3 QUIET)
if(HepMC3_FOUND AND SHOWERBENCH_TESTS)
  showerbench_add_test(hepmc3_test SOURCES tests/hepmc3_test.cpp LIBRARIES shower_event_io ${HEPMC3_LIB})
  target_include_directories(hepmc3_test SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
endif()
