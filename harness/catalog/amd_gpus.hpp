#pragma once

#include <vector>

#include "catalog/system.hpp"

namespace bench {

/// The AMD cards that a HIP program would see if this process started it, in its order. They come
/// from the kernel's KFD topology, so ROCm need not be loaded. `root` holds `sys/` and `dev/`.
std::vector<Gpu> amd_gpus(Path const& root);

/// Where the kernel shows one card.
struct AmdFiles {
  Path device;
  Path processes;             ///< It has a folder for each process that uses any card.
  std::string memory_in_use;  ///< The file there with a process's bytes on this one.
};

AmdFiles amd_files(Path const& root, unsigned node);

}  // namespace bench
