#include "backend/gpu.hpp"
#include "core/error.hpp"

namespace shower {

std::unique_ptr<Gpu> open_gpu(int /*device*/) {
  throw InputError("run.mode: no GPU can be used, since this build has no CUDA; use mode 'cpu'");
}

}  // namespace shower
