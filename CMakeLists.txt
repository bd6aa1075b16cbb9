cmake_minimum_required(VERSION 3.22)
project(showerbench VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Electromagnetic showers on CPUs and GPUs, measured per system")

option(SHOWERBENCH_CUDA "Build the GPU modes where nvcc is found" ON)
set(SHOWERBENCH_HIP "$ENV{SHOWERBENCH_HIP}"
  CACHE STRING "AMD architectures, such as gfx90a, to build the GPU modes for")
option(SHOWERBENCH_SLOW_KERNELS "Compile the GPU's code unoptimised, only to check that it builds" OFF)
option(SHOWERBENCH_GEANT4 "Build shower-g4 and the offload library where Geant4 is found" ON)
option(SHOWERBENCH_MPI "Build the module for shower-sim run --mpi where MPI is found" ON)
option(SHOWERBENCH_TESTS "Build the tests and microbenchmarks" ON)
option(SHOWERBENCH_ASSERTIONS "Check the contracts of the CPU's code, in any build type" OFF)
option(SHOWERBENCH_FUZZ "Build the libFuzzer programs, and everything with sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Installed programs keep finding libraries that are outside the system's folders, as Spack's are.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")

if(SHOWERBENCH_ASSERTIONS)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-UNDEBUG>")
endif()

# .ci/run sets it. It is not cached, so the next scripts/build without it optimises in full.
if(DEFINED ENV{SHOWERBENCH_QUICK_BUILD})
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O1>")
endif()

if(SHOWERBENCH_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR SHOWERBENCH_CUDA)
    message(FATAL_ERROR
      "SHOWERBENCH_FUZZ needs -DCMAKE_CXX_COMPILER=clang++ and -DSHOWERBENCH_CUDA=OFF")
  endif()
  add_compile_options(-O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(SHOWERBENCH_HIP)
  include(engine/hip.cmake)
elseif(SHOWERBENCH_CUDA AND NOT DEFINED ENV{SHOWERBENCH_NO_KERNELS})  # scripts/quickstart sets it.
  include(engine/cuda.cmake)
endif()

include(GNUInstallDirs)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

if(SHOWERBENCH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(benchmark REQUIRED)
  include(GoogleTest)
endif()

# Most of the time of a build, and of clang-tidy, goes into reading headers, so a target's files are
# compiled as one. Those with a loop over tracks stay apart, and keep the optimiser to themselves.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# A GoogleTest program: showerbench_add_test(NAME [WHOLE] SOURCES ... LIBRARIES ...). CTest starts it
# for each test or, with WHOLE, once for all.
function(showerbench_add_test name)
  if(NOT SHOWERBENCH_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "WHOLE" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # More would cost the build more time than it saves the tests.
  target_compile_options(${name} PRIVATE -O1 "$<$<CONFIG:Release>:-g0>")
  target_compile_definitions(${name} PRIVATE
    SHOWER_FREE_INLINING SHOWERBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(arg_WHOLE)
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  else()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endfunction()

add_subdirectory(engine)
add_subdirectory(harness)

add_custom_target(programs)
add_dependencies(programs shower-sim showerbench)
if(TARGET shower-g4)
  add_dependencies(programs shower-g4)
endif()

install(FILES CHANGELOG.md LICENSE NOTICE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/showerbench)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The showerbench developers")
set(CPACK_PACKAGE_DESCRIPTION
  "The shower-sim engine, the showerbench harness, and their problems and system files.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
