find_package(EXPAT 2.4 REQUIRED)
find_package(HepMC3 REQUIRED)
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
  deposit_file.cpp
  dose_files.cpp
  event_file.cpp
  hepmc/final_state.cpp
  hepmc/records.cpp
  hepmc/weight_names.cpp
  host.cpp
  input.cpp
  json_field.cpp
  output_file.cpp
  primaries_input.cpp
  rays.cpp
  result.cpp
  run_files.cpp
  spelling.cpp
  text_file.cpp)
foreach(part gdml images tables)
  include(${part}/sources.cmake)
endforeach()
add_dependencies(shower_io shower_build_info)
target_include_directories(shower_io SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
# Of the backend it uses only plain structs.
target_link_libraries(shower_io
  PUBLIC shower_core shower_field shower_materials shower_transport
  PRIVATE EXPAT::EXPAT ${HEPMC3_LIB} Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(io_test
  SOURCES tests/event_file_test.cpp tests/json_test.cpp
  LIBRARIES shower_io shower_geometry nlohmann_json::nlohmann_json ZLIB::ZLIB)
