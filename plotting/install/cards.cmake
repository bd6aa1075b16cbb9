# pip's build reads this. As in scripts/quickstart, the kernels take minutes to compile, so they
# wait for a card or for a setting that names CUDA.
execute_process(COMMAND nvidia-smi -L OUTPUT_VARIABLE listed_cards ERROR_QUIET)
if(NOT listed_cards MATCHES "^GPU" AND NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  option(SHOWERBENCH_CUDA "Build the GPU modes where nvcc is found" OFF)
endif()
set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")  # NVIDIA's packages leave nvcc off the path.
