# Makes the target `shower_geant4` where Geant4 is found. It asks geant4-config, since the CMake
# file of conda-forge's package demands the development files of X11, OpenGL and HDF5.
find_program(SHOWERBENCH_GEANT4_CONFIG geant4-config HINTS ${PROJECT_SOURCE_DIR}/.geant4/bin)
if(NOT SHOWERBENCH_GEANT4_CONFIG)
  message(STATUS "No Geant4: shower-g4 is left out. scripts/install-geant4 installs it")
  return()
endif()

function(ask_geant4 answer)
  execute_process(COMMAND ${SHOWERBENCH_GEANT4_CONFIG} ${ARGN}
    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

ask_geant4(geant4_version --version)
ask_geant4(has_gdml --has-feature gdml)
ask_geant4(has_threads --has-feature multithreading)
if(geant4_version VERSION_LESS 11.2 OR NOT has_gdml OR NOT has_threads)
  message(WARNING "shower-g4 is left out: it needs Geant4 11.2 or later with GDML and threads, "
    "which ${SHOWERBENCH_GEANT4_CONFIG} is not. scripts/install-geant4 installs one")
  return()
endif()

ask_geant4(prefix --prefix)
ask_geant4(flags --cflags)
ask_geant4(link_line --libs-without-gui)
string(REGEX MATCHALL "(^| )-I[^ ]+" geant4_includes "${flags}")
string(REGEX MATCHALL "(^| )-L[^ ]+" geant4_folders "${link_line}")
string(REGEX MATCHALL " -l[^ ]+" geant4_libraries "${link_line}")
foreach(list geant4_includes geant4_folders geant4_libraries)
  list(TRANSFORM ${list} REPLACE "^ ?-[ILl]" "")
  list(REMOVE_DUPLICATES ${list})
endforeach()
list(APPEND geant4_libraries xerces-c)

# As options, the folders also serve the C++ library, of which conda brings a newer one.
list(TRANSFORM geant4_folders PREPEND -L OUTPUT_VARIABLE search)
list(TRANSFORM geant4_folders PREPEND -Wl,-rpath, OUTPUT_VARIABLE run_path)
# The headers too: CMake refuses to export an include folder in the sources, where .geant4/ is.
list(TRANSFORM geant4_includes PREPEND "SHELL:-isystem " OUTPUT_VARIABLE headers)
add_library(shower_geant4 INTERFACE)
target_compile_options(shower_geant4 INTERFACE ${headers})
target_link_options(shower_geant4 INTERFACE ${search} ${run_path})
target_link_libraries(shower_geant4 INTERFACE ${geant4_libraries} -pthread)

# Two builds of one version may round differently.
find_library(SHOWERBENCH_GEANT4_PROCESSES NAMES G4processes_core G4processes
  HINTS ${geant4_folders} REQUIRED)
file(SHA256 ${SHOWERBENCH_GEANT4_PROCESSES} geant4_build)

# VARIABLE=FOLDER for each data set. Conda's folders lack the "G4" that geant4-config gives them.
ask_geant4(datasets --datasets)
string(REPLACE "\n" ";" datasets "${datasets}")
foreach(line ${datasets})
  string(REGEX MATCH "^[^ ]+ ([^ ]+) (.+)$" found "${line}")
  set(variable ${CMAKE_MATCH_1})
  set(folder "${CMAKE_MATCH_2}")
  if(NOT EXISTS "${folder}")
    string(REGEX REPLACE "/G4([^/]+)$" "/\\1" folder "${folder}")
  endif()
  list(APPEND geant4_data "${variable}=${folder}")
endforeach()
message(STATUS "Found Geant4 ${geant4_version}: ${prefix}")
