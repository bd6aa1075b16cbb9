#pragma once

#include "backend/cuda/sinks.cuh"
#include "backend/primaries.hpp"

/// The kernels that fill and empty queues.
namespace shower::cuda {

static __global__ void __launch_bounds__(block_size)
    start_primaries(__grid_constant__ Workspace const space, Batch batch) {
  std::uint32_t const index = thread_index();
  if (index < batch.count) {
    ExtendedDeviceSink sink(space);
    if (space.hits.slots != nullptr) {
      sink.begin_event(space.world.source.event_of(batch.first + index));
    }
    Track track;
    sink.emit(track, start_primary(space.world, batch.first + index, track, sink));
  }
  space.queues.settle(Action::charged_interior, 0);
}

/// Copies tracks and their events between `outside` and a queue, from its place `first` on.
static __global__ void copy_tracks(Queues queues, Action action, std::uint32_t first,
                                   Track* outside, std::uint32_t* events, std::uint32_t count,
                                   bool inwards) {
  std::uint32_t const index = thread_index();
  if (index >= count) return;
  if (inwards) {
    queues.write(action, first + index, outside[index]);
    if (queues.events != nullptr) queues.event(action, first + index) = events[index];
  } else {
    outside[index] = queues.read(action, first + index);
    if (queues.events != nullptr) events[index] = queues.event(action, first + index);
  }
}

/// Moves the table's hits to the start of `outside`, and counts `used` down to 0.
static __global__ void empty_hit_table(HitTable table, std::uint32_t* used, ChannelHit* outside) {
  ChannelHit const hit = table.slots[thread_index()];
  if (hit.key == 0) return;
  outside[atomicSub(used, 1) - 1] = {hit.key - 1, hit.quanta};
  table.slots[thread_index()] = {};
}

}  // namespace shower::cuda
