# The layers also go into the shared library for Geant4 programs, which shows only its own header.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# With this, `showerbench gate` can name an inlined function. It changes no instruction.
if(NOT DEFINED ENV{SHOWERBENCH_QUICK_BUILD})
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-g1>")
endif()

# Each layer uses only those before it.
foreach(layer core json materials geometry physics field transport backend io apps geant4)
  add_subdirectory(${layer})
endforeach()
if(SHOWERBENCH_TESTS)
  add_subdirectory(benchmarks)
endif()
if(SHOWERBENCH_FUZZ)
  add_subdirectory(fuzz)
endif()
