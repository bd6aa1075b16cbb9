find_package(EXPAT 2.4 REQUIRED)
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
  result/deposit_file.cpp
  result/dose_files.cpp
  events/event_file.cpp
  events/final_state.cpp
  events/records.cpp
  events/weight_names.cpp
  result/host.cpp
  input/input.cpp
  input/key_check.cpp
  input/key_pages.cpp
  input/key_table.cpp
  files/output_file.cpp
  input/rays.cpp
  result/result.cpp
  result/run_files.cpp
  files/text_file.cpp)
foreach(part gdml images tables)
  include(${part}/sources.cmake)
endforeach()
add_dependencies(shower_io shower_build_info)
target_link_libraries(shower_io
  PUBLIC shower_core shower_field shower_json shower_materials shower_transport
  PRIVATE EXPAT::EXPAT Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(io_test
  SOURCES tests/event_file_test.cpp tests/json_test.cpp
  LIBRARIES shower_io shower_geometry nlohmann_json::nlohmann_json ZLIB::ZLIB)

# HepMC3 is under the GPL, so only this test links it.
find_package(HepMC3 QUIET)
if(HepMC3_FOUND AND SHOWERBENCH_TESTS)
  showerbench_add_test(hepmc3_test SOURCES tests/hepmc3_test.cpp LIBRARIES shower_io ${HEPMC3_LIB})
  target_include_directories(hepmc3_test SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
endif()
