# Builds the GPU's code with hipcc, for the architectures in SHOWERBENCH_HIP. It is called directly,
# since CMake's own HIP language does not find Debian's packages.
find_program(SHOWERBENCH_HIPCC hipcc HINTS $ENV{ROCM_PATH}/bin /opt/rocm/bin REQUIRED)
find_library(SHOWERBENCH_HIP_RUNTIME amdhip64 HINTS $ENV{ROCM_PATH}/lib /opt/rocm/lib REQUIRED)
set(hip_options -std=c++20 -fPIC -fvisibility=hidden -ffp-contract=off -DNDEBUG
  -I${PROJECT_SOURCE_DIR}/engine)
if(SHOWERBENCH_SLOW_KERNELS)
  list(APPEND hip_options -O0 -DSHOWER_FEW_KERNELS)
else()
  list(APPEND hip_options -O3 -Rpass-analysis=kernel-resource-usage)
endif()
foreach(architecture ${SHOWERBENCH_HIP})
  list(APPEND hip_options --offload-arch=${architecture})
endforeach()
execute_process(COMMAND ${SHOWERBENCH_HIPCC} ${hip_options} --version
  OUTPUT_VARIABLE hip_banner ERROR_QUIET)
string(REGEX MATCH "HIP version: ([0-9.]+)" hip_banner "${hip_banner}")
set(SHOWERBENCH_HIP_VERSION ${CMAKE_MATCH_1})

# With FAST, floats divide and take roots by the card's quick instructions.
function(add_gpu_source source)
  cmake_path(GET source STEM name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.hip.o)
  if("FAST" IN_LIST ARGN)
    set(fast -fno-hip-fp32-correctly-rounded-divide-sqrt -fgpu-flush-denormals-to-zero)
  endif()
  add_custom_command(OUTPUT ${object}
    COMMAND ${SHOWERBENCH_HIPCC} ${hip_options} ${fast}
      -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building HIP object ${name}" VERBATIM)
  target_sources(shower_backend PRIVATE ${object})
  target_link_libraries(shower_backend PRIVATE ${SHOWERBENCH_HIP_RUNTIME})
endfunction()
