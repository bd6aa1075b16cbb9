# Enables CUDA where nvcc is found. The runtime is linked statically, so the programs also start on
# a machine with no driver.
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # This machine's cards, or else the H100's.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards ERROR_QUIET RESULT_VARIABLE failed)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  if(failed OR NOT cards)
    set(cards 9.0)
  endif()
  list(REMOVE_DUPLICATES cards)
  string(REPLACE "." "" cards "${cards}")
  set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "GPU architectures to build for")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 20)
# CMake knows this flag only from 3.25.2 on.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(SHOWERBENCH_CUDA_VERSION ${CMAKE_CUDA_COMPILER_VERSION})

# With FAST, floats divide and take roots by the card's quick instructions.
function(add_gpu_source source)
  target_sources(shower_backend PRIVATE ${source})
  set(options -lineinfo)
  if(SHOWERBENCH_SLOW_KERNELS AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    set(options --Ofast-compile=max)
  endif()
  if(SHOWERBENCH_SLOW_KERNELS)
    list(APPEND options -DSHOWER_FEW_KERNELS)
  endif()
  if("FAST" IN_LIST ARGN)
    list(APPEND options --use_fast_math)
  endif()
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()
