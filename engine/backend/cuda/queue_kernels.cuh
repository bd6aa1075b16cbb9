#pragma once

#include "backend/cuda/workspace.cuh"
#include "backend/primaries.hpp"

/// The kernels that fill and empty queues.
namespace shower::cuda {

static __global__ void __launch_bounds__(block_size)
    start_primaries(__grid_constant__ Workspace const space, Batch batch) {
  std::uint32_t const index = thread_index();
  if (index < batch.count) {
    DeviceSink sink(space.queues, space.tallies);
    Track track;
    sink.emit(track, start_primary(space.world, batch.first + index, track, sink));
  }
  space.queues.settle(Action::charged_interior, 0);
}

/// Copies tracks between `outside` and a queue, from its place `first` on.
static __global__ void copy_tracks(Queues queues, Action action, std::uint32_t first,
                                   Track* outside, std::uint32_t count, bool inwards) {
  std::uint32_t const index = thread_index();
  if (index >= count) return;
  if (inwards) {
    queues.write(action, first + index, outside[index]);
  } else {
    outside[index] = queues.read(action, first + index);
  }
}

}  // namespace shower::cuda
