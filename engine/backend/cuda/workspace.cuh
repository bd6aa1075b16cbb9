#pragma once

#include "backend/cuda/hit_table.cuh"
#include "backend/cuda/queues.cuh"

namespace shower::cuda {

inline constexpr int block_size = 128;

/// The argument of every kernel.
struct Workspace {
  World world;
  Queues queues;
  Tallies tallies;
  HitTable hits;
};

using ActionKernel = void (*)(Workspace);

/// Each repertoire's kernels are in a file of their own, so that they compile side by side.
/// `Extended` ones serve a world that `is_extended`.
template<Repertoire Needed, bool Extended = false>
ActionKernel kernel_for(Action action);

}  // namespace shower::cuda
