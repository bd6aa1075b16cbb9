#pragma once

#include "backend/cuda/workspace.cuh"

/// The kernels through which the host reaches into queues.
namespace shower::cuda {

/// Copies tracks between `outside` and a queue, from its place `first` on.
template<class Real>
__global__ void copy_tracks(Queues<Real> queues, Action action, std::uint32_t first,
                            FullTrack* outside, std::uint32_t count, bool inwards) {
  std::uint32_t const index = thread_index();
  if (index >= count) return;
  if (inwards) {
    queues.template write<all_columns>(action, first + index,
                                       copy_of<Real, all_columns>(outside[index]));
  } else {
    outside[index] =
        copy_of<double, all_columns>(queues.template read<all_columns>(action, first + index));
  }
}

/// Adds the tracks' kinetic energy to `sum`.
template<class Real>
__global__ void sum_energy(Queues<Real> queues, float* sum) {
  float own = 0;
  for (int queue = 0; queue < action_count; ++queue) {
    for (std::uint32_t place = thread_index(); place < queues.state->sizes[queue];
         place += gridDim.x * block_size) {
      own += static_cast<float>(queues.peek(static_cast<Action>(queue), place).energy);
    }
  }
  if (own > 0) atomicAdd(sum, own);
}

}  // namespace shower::cuda
