#pragma once

#include "backend/cuda/workspace.cuh"

namespace shower::cuda {

/// The `Sink` of one GPU thread.
template<class Real, int Set>
class DeviceSink {
 public:
  static constexpr Features features = kernel_features[Set];
  static constexpr Columns columns = features.columns;
  using Track = TrackWith<Real, columns>;

  __device__ explicit DeviceSink(Workspace<Real> const& space) : space_(space) {}

  /// The track at a place in a queue.
  [[nodiscard]] __device__ Track read(Action action, std::uint32_t place) const {
    return space_.queues.template read<columns>(action, place);
  }

  /// The lane turns to another track.
  __device__ void begin_track() { took_slot_ = false; }

  /// A track that has taken room for rows goes back to a queue, which bounds what a kernel takes.
  [[nodiscard]] __device__ bool must_release() const { return took_slot_; }

  __device__ void add(std::uint32_t group, std::uint32_t cell, std::uint64_t amount) const {
    Tallies const& tallies = space_.tallies;
    std::uint32_t const row = (blockIdx.x & (tallies.copies - 1)) * group_count + group;
    add_to_sum(tallies.cells + (row * tallies.cell_count + cell), amount);
  }

  __device__ void hit(ChannelHit const& row) {
    if (!space_.hits.add(row)) return;
    atomicAdd(&space_.queues.state->live_hits.size, 1);
    took_slot_ = true;
  }

  __device__ CrossingRow* room_for_crossings(std::uint32_t count) {
    took_slot_ = true;
    return space_.crossings.claim(*space_.queues.state, count);
  }

  __device__ void dose(std::uint32_t cell, std::uint64_t amount) const {
    add_to_sum(reinterpret_cast<unsigned long long*>(space_.world.dose.cells + cell), amount);
  }

  __device__ void count(Counter counter) {
    // The rare ones are not worth a register.
    if (counter == Counter::recoveries || counter == Counter::lost_tracks) {
      atomicAdd(space_.tallies.counters + static_cast<int>(counter), 1);
    } else {
      ++counts_[static_cast<int>(counter)];
    }
  }

  __device__ void emit(Track const& track, Action action) const {
    if (action != Action::none) space_.queues.template push<columns>(action, track);
  }

  /// Adds the warp's counts to the counters. All its lanes call this together.
  __device__ void flush() const {
#pragma unroll
    for (int i = 0; i < counter_count; ++i) {
      sync_warp();
      if (ballot(counts_[i] != 0) == 0) continue;
      std::uint32_t sum = counts_[i];
      for (int step = 1; step < warp_size; step *= 2) {
        sum += shuffle(all_lanes, sum, lane_index() ^ step);
      }
      if (lane_index() == 0) atomicAdd(space_.tallies.counters + i, sum);
    }
  }

 private:
  Workspace<Real> const& space_;
  std::uint32_t counts_[counter_count] = {};
  bool took_slot_ = false;
};

}  // namespace shower::cuda
