#include "backend/cuda/action_kernels.cuh"

namespace shower::cuda {

template ActionKernel kernel_for<Repertoire::simple_solids>(Action);

}  // namespace shower::cuda
