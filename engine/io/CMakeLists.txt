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

add_library(shower_io STATIC
  check_report.cpp
  density_bins.cpp
  deposit_file.cpp
  detector.cpp
  dose_files.cpp
  event_file.cpp
  field_map_file.cpp
  gdml.cpp
  gdml/angles.cpp
  gdml/arb8.cpp
  gdml/assemble.cpp
  gdml/budget.cpp
  gdml/curved_solids.cpp
  gdml/defines.cpp
  gdml/document.cpp
  gdml/evaluator.cpp
  gdml/expansion.cpp
  gdml/folder.cpp
  gdml/functions.cpp
  gdml/materials.cpp
  gdml/mesh_repair.cpp
  gdml/outlined_solids.cpp
  gdml/parameters.cpp
  gdml/primitives.cpp
  gdml/regions.cpp
  gdml/slices.cpp
  gdml/slicing.cpp
  gdml/solids.cpp
  gdml/structure.cpp
  gdml/tessellated.cpp
  gdml/units.cpp
  gdml/xml.cpp
  hepmc/final_state.cpp
  hepmc/records.cpp
  host.cpp
  input.cpp
  json_field.cpp
  line_reader.cpp
  meta_image.cpp
  output_file.cpp
  primaries_input.cpp
  rays.cpp
  result.cpp
  spectrum_file.cpp
  spelling.cpp
  text_file.cpp
  ${build_info})
add_dependencies(shower_io shower_build_info)
target_include_directories(shower_io SYSTEM PRIVATE ${HEPMC3_INCLUDE_DIR})
# Of the layers above these, it uses only plain structs.
target_link_libraries(shower_io
  PUBLIC shower_core shower_field shower_materials
  PRIVATE EXPAT::EXPAT ${HEPMC3_LIB} Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(io_test
  SOURCES tests/check_test.cpp tests/gdml_files_test.cpp tests/gdml_limits_test.cpp
    tests/gdml_materials_test.cpp tests/gdml_structure_test.cpp tests/gdml_test.cpp
    tests/json_test.cpp
  LIBRARIES shower_io shower_geometry nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(io_solids_test
  SOURCES tests/gdml_solids_test.cpp tests/reference_rays_test.cpp
  LIBRARIES shower_io geometry_samples nlohmann_json::nlohmann_json ZLIB::ZLIB)

showerbench_add_test(table_files_test
  SOURCES tests/event_file_test.cpp tests/field_map_file_test.cpp
  LIBRARIES shower_io ZLIB::ZLIB)

showerbench_add_test(io_showers_test
  SOURCES tests/gdml_showers_test.cpp
  LIBRARIES shower_backend shower_io ZLIB::ZLIB)
