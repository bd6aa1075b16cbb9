#include "backend/cuda/action_kernels.cuh"

namespace shower::cuda {

template ActionKernel kernel_for<Repertoire::aligned_boxes>(Action);

}  // namespace shower::cuda
