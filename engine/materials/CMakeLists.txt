add_library(shower_materials STATIC
  atomic_data.cpp density_effect.cpp elements.cpp embedded.cpp material.cpp nist.cpp text_table.cpp)
target_link_libraries(shower_materials PUBLIC shower_core)

# The compiler's dependency scan does not see what the assembler includes. The checksums make the
# command line follow the contents, for build tools and compiler caches alike.
foreach(name atomic_data.bin density_effect.txt elements.txt nist_materials.txt)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/data/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(MD5 ${path} checksum)
  string(APPEND checksums ${checksum})
endforeach()
set_property(SOURCE embedded.cpp PROPERTY COMPILE_DEFINITIONS
  DATA_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/data" DATA_CHECKSUMS="${checksums}")

showerbench_add_test(materials_test
  SOURCES tests/atomic_data_test.cpp tests/material_test.cpp tests/nist_test.cpp
          tests/reference_test.cpp
  LIBRARIES shower_materials nlohmann_json::nlohmann_json)
