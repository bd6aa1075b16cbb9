#include "backend/cuda/action_kernels.cuh"

namespace shower::cuda {

template ActionKernel kernel_for<Repertoire::all_solids, true>(Action);

}  // namespace shower::cuda
