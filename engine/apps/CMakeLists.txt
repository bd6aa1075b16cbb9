add_library(shower_console OBJECT
  cpu_check.cpp ending.cpp messages.cpp overlap_notice.cpp progress.cpp)
target_link_libraries(shower_console PUBLIC shower_event_io)

add_executable(shower-sim check.cpp commands.cpp main.cpp mpi.cpp)
target_link_libraries(shower-sim PRIVATE shower_backend shower_console shower_io CLI11::CLI11
  ${CMAKE_DL_LIBS})
target_compile_options(shower-sim PRIVATE -O1)  # Most of it is the parser of the command line.
# Otherwise its search path in the build ends with an empty entry, which is the working directory.
set_target_properties(shower-sim PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS shower-sim)

file(RELATIVE_PATH modules_from_programs
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/showerbench)
set_source_files_properties(mpi.cpp PROPERTIES
  COMPILE_DEFINITIONS SHOWER_MODULES_FROM_PROGRAMS="${modules_from_programs}")
if(SHOWERBENCH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 COMPONENTS CXX)
endif()
if(SHOWERBENCH_MPI AND MPI_CXX_FOUND)
  add_library(shower-mpi MODULE mpi_module.cpp)
  target_include_directories(shower-mpi PRIVATE ..)
  target_link_libraries(shower-mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(shower-mpi PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(shower-sim shower-mpi)
  install(TARGETS shower-mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/showerbench)
endif()

showerbench_add_test(shower_sim_test
  SOURCES tests/shower_sim_test.cpp
  LIBRARIES shower_core nlohmann_json::nlohmann_json)
if(SHOWERBENCH_TESTS)
  target_compile_definitions(shower_sim_test PRIVATE SHOWER_SIM="$<TARGET_FILE:shower-sim>")
  add_library(fake_roctx MODULE tests/fake_roctx.cpp)
  target_compile_definitions(shower_sim_test PRIVATE FAKE_ROCTX="$<TARGET_FILE:fake_roctx>")
  add_dependencies(shower_sim_test fake_roctx shower-sim)
endif()
