#include "backend/gpu.hpp"

namespace shower {

std::unique_ptr<Gpu> open_gpu(int /*device*/) {
  throw NoUsableGpu(
      "run.mode: no GPU can be used, since this build has no CUDA or HIP; use a CPU mode");
}

}  // namespace shower
