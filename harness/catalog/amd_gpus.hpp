#pragma once

#include <vector>

#include "catalog/system.hpp"

namespace bench {

/// The AMD cards that a HIP program would see if this process started it, in its order. They come
/// from the kernel's KFD topology, so ROCm need not be loaded. `root` holds `sys/` and `dev/`.
std::vector<Gpu> amd_gpus(Path const& root);

}  // namespace bench
