#pragma once

#include "backend/cuda/queues.cuh"

namespace shower::cuda {

inline constexpr int block_size = 128;

/// The argument of every kernel.
struct Workspace {
  World world;
  Queues queues;
  Tallies tallies;
};

using ActionKernel = void (*)(Workspace);

/// Each repertoire's kernels are in a file of their own, so that they compile side by side.
template<Repertoire Needed>
ActionKernel kernel_for(Action action);

}  // namespace shower::cuda
