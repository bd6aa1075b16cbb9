#pragma once

#include "core/macros.hpp"

namespace shower {

/// The GPU lanes that reach one place together. After a branch, the compiler may leave them apart
/// for the rest of a function, which then runs twice. On a CPU this does nothing.
class Lanes {
 public:
  /// Every lane that made this object must call it.
  HOST_DEVICE void rejoin() const {
#ifdef __CUDA_ARCH__
    __syncwarp(mask_);
#endif
  }

#ifdef __CUDA_ARCH__
 private:
  unsigned mask_ = __activemask();
#endif
};

}  // namespace shower
