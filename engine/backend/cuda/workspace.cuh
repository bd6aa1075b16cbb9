#pragma once

#include "backend/cuda/hit_table.cuh"
#include "backend/cuda/queues.cuh"
#include "backend/primaries.hpp"

namespace shower::cuda {

inline constexpr int block_size = 128;

/// The argument of every kernel.
template<class Real>
struct Workspace {
  BasicWorld<Real> world;
  Queues<Real> queues;
  Tallies tallies;
  HitTable hits;
};

template<class Real>
struct KernelSet {
  std::array<void (*)(Workspace<Real>), action_count> actions;
  void (*start)(Workspace<Real>, Batch);
};

/// `Extended` kernels serve a world that `is_extended`.
template<class Real, Repertoire Needed, bool Extended>
KernelSet<Real> kernel_set();

}  // namespace shower::cuda
