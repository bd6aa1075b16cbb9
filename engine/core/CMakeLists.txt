add_library(shower_core INTERFACE)
target_include_directories(shower_core INTERFACE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(shower_core INTERFACE fmt::fmt Threads::Threads)

# The same bits on every device: the compiler may not fuse or reorder arithmetic. The code fuses
# explicitly, which needs the FMA instructions to be fast.
target_compile_options(shower_core INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(SHOWERBENCH_CPU_FLAGS "-mavx2;-mfma;-mbmi2" CACHE STRING "Instruction sets of the engine")
endif()
target_compile_options(shower_core INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${SHOWERBENCH_CPU_FLAGS}>")

showerbench_add_test(core_test
  SOURCES tests/math_test.cpp tests/pack_test.cpp tests/random_test.cpp tests/vec3_test.cpp
  LIBRARIES shower_core)
