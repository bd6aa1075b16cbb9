#pragma once

#include "backend/cuda/workspace.cuh"

namespace shower::cuda {

/// The `Sink` of one GPU thread.
template<class Real>
class DeviceSink {
 public:
  using Track = BasicTrack<Real>;

  __device__ explicit DeviceSink(Workspace<Real> const& space)
      : queues_(space.queues), tallies_(space.tallies) {}

  /// The lane turns to the track at a place in a queue.
  __device__ static void begin_track(Action /*action*/, std::uint32_t /*place*/) {}

  [[nodiscard]] __device__ static bool must_release() { return false; }

  __device__ void add(std::uint32_t group, std::uint32_t cell, std::uint64_t amount) const {
    std::uint32_t const row = (blockIdx.x & (tallies_.copies - 1)) * group_count + group;
    add_to_sum(tallies_.cells + (row * tallies_.cell_count + cell), amount);
  }

  __device__ void count(Counter counter) {
    // The rare ones are not worth a register.
    if (counter == Counter::recoveries || counter == Counter::lost_tracks) {
      atomicAdd(tallies_.counters + static_cast<int>(counter), 1);
    } else {
      ++counts_[static_cast<int>(counter)];
    }
  }

  __device__ void emit(Track const& track, Action action) const {
    if (action != Action::none) queues_.push(action, track);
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
      if (lane_index() == 0) atomicAdd(tallies_.counters + i, sum);
    }
  }

 private:
  Queues<Real> const& queues_;
  Tallies const& tallies_;
  std::uint32_t counts_[counter_count] = {};
};

/// The same for a world that `is_extended`. It holds the event of the lane's track, which travels
/// through the queues beside the track and its offspring.
template<class Real, bool UniformField = false>
class ExtendedDeviceSink : public DeviceSink<Real> {
 public:
  using Track = BasicTrack<Real>;
  static constexpr bool uniform_field = UniformField;

  __device__ explicit ExtendedDeviceSink(Workspace<Real> const& space)
      : DeviceSink<Real>(space), space_(space) {}

  __device__ void begin_event(std::uint32_t event) { event_ = event; }

  __device__ void begin_track(Action action, std::uint32_t place) {
    if (space_.queues.events != nullptr)
      event_ = load_uncached(&space_.queues.event(action, place));
    took_slot_ = false;
  }

  __device__ void add(std::uint32_t group, std::uint32_t cell, std::uint64_t amount) const {
    double const* const weights = space_.world.source.weights;
    if (weights != nullptr) amount = weighted(cell, amount, weights[event_]);
    DeviceSink<Real>::add(group, cell, amount);
  }

  __device__ void emit(Track const& track, Action action) const {
    if (action == Action::none) return;
    std::uint32_t const place = space_.queues.push(action, track);
    if (space_.queues.events != nullptr)
      store_uncached(&space_.queues.event(action, place), event_);
  }

  __device__ void hit(auto const& track, std::uint32_t volume, std::uint64_t amount) {
    auto const& world = space_.world;
    if (!world.readout.keeps(world.phantom.volume_of(volume)) || amount == 0) return;
    std::uint64_t const channel = channel_of(world.geometry, world.readout, widened(track));
    if (!space_.hits.add(ChannelHit::key_of(event_, channel), amount)) return;
    atomicAdd(&space_.queues.state->live_hits.size, 1);
    took_slot_ = true;
  }

  __device__ void dose(Location const& location, std::uint64_t amount) const {
    DoseView const& mesh = space_.world.dose;
    if (mesh.cells == nullptr || amount == 0) return;
    std::uint32_t const cell = mesh.cell_of(space_.world.geometry, location);
    if (cell == no_index) return;
    double const* const weights = space_.world.source.weights;
    if (weights != nullptr) amount = weighted(amount, weights[event_]);
    add_to_sum(reinterpret_cast<unsigned long long*>(mesh.cells + cell), amount);
  }

  /// A track that has taken a slot of the hit table goes back to a queue, so that a kernel takes no
  /// more slots than tracks.
  [[nodiscard]] __device__ bool must_release() const { return took_slot_; }

 private:
  Workspace<Real> const& space_;
  std::uint32_t event_ = 0;
  bool took_slot_ = false;
};

}  // namespace shower::cuda
