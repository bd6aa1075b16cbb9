# Each layer uses only those before it.
foreach(layer core materials geometry physics field transport backend io apps)
  add_subdirectory(${layer})
endforeach()
if(SHOWERBENCH_TESTS)
  add_subdirectory(benchmarks)
endif()
