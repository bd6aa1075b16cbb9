#pragma once

#include "backend/cuda/workspace.cuh"

namespace shower::cuda {

/// The `Sink` of one GPU thread. A hit waits long for its slot, and holds up the whole warp. So one
/// that `Gathers` keeps hits until its warp has one for each lane.
template<class Real, int Set, bool Gathers = false>
class DeviceSink {
 public:
  static constexpr Features features = kernel_features[Set];
  static constexpr Columns columns = features.columns;
  static constexpr bool gathers = Gathers && (features.scoring & hit_scoring) != 0;
  using Track = TrackWith<Real, columns>;

  __device__ explicit DeviceSink(Workspace<Real> const& space) : space_(space) {
    if constexpr (gathers) {
      is_short_ = space.hits.slots != nullptr && is_nearly_full(space.queues.state->hits);
      if (lane_index() == 0) gathered().count = 0;
      sync_warp();
    }
  }

  /// The track at a place in a queue.
  [[nodiscard]] __device__ Track read(Action action, std::uint32_t place) const {
    return space_.queues.template read<columns>(action, place);
  }

  // Two ways to bound the rows that a kernel adds. In tiles, a track that `took_room` since it
  // began goes back to its queue. Elsewhere that happens only in a warp that `is_short_of_slots`,
  // which then claims no more tracks: so each lane adds the hits of at most three more turns.
  __device__ void begin_track() { took_room_ = false; }
  [[nodiscard]] __device__ bool took_room() const { return took_room_; }
  [[nodiscard]] __device__ bool is_short_of_slots() const { return is_short_; }

  __device__ void add(std::uint32_t group, std::uint32_t cell, std::uint64_t amount) const {
    Tallies const& tallies = space_.tallies;
    std::uint32_t const row = (blockIdx.x & (tallies.copies - 1)) * group_count + group;
    add_to_sum(tallies.cells + (row * tallies.cell_count + cell), amount);
  }

  __device__ void hit(ChannelHit const& row) {
    if constexpr (gathers) {
      std::uint32_t const place = atomicAdd(&gathered().count, 1);
      if (place < Gathered::size) {
        gathered().hits[place] = row;
        return;
      }
    }
    add_to_table(row);
  }

  /// Adds gathered hits to the table while there are at least so many. All the warp's lanes call
  /// this.
  __device__ void pass_on_hits(std::uint32_t least = warp_size) {
    if constexpr (gathers) {
      sync_warp();
      std::uint32_t count = math::min(gathered().count, std::uint32_t{Gathered::size});
      sync_warp();
      if (count < least) return;
      do {
        std::uint32_t const first = count - math::min(count, std::uint32_t{warp_size});
        if (first + lane_index() < count) add_to_table(gathered().hits[first + lane_index()]);
        count = first;
      } while (count >= least);
      if (lane_index() == 0) gathered().count = count;
      sync_warp();
      is_short_ = ballot(is_short_) != 0;
    }
  }

  __device__ CrossingRow* room_for_crossings(std::uint32_t count) {
    took_room_ = true;
    return space_.crossings.claim(*space_.queues.state, count);
  }

  __device__ std::uint32_t add_row(std::uint32_t event) const {
    StepShelf& shelf = space_.shelves[event];
    return math::min(count_up(&shelf.used, event), shelf.size - 1);
  }

  [[nodiscard]] __device__ std::uint32_t row_of_primary(std::uint32_t event,
                                                        std::uint32_t index) const {
    return index - space_.shelves[event].first_primary;
  }

  [[nodiscard]] __device__ TrackRow& row(std::uint32_t event, std::uint32_t index) const {
    return space_.shelves[event].rows[index];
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
  __device__ void flush() {
    pass_on_hits(1);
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
  struct Gathered {
    static constexpr std::uint32_t size = 2 * warp_size;
    ChannelHit hits[size];
    std::uint32_t count;
  };

  __device__ static Gathered& gathered() {
    __shared__ Gathered by_warp[block_size / warp_size];
    return by_warp[threadIdx.x / warp_size];
  }

  [[nodiscard]] __device__ bool is_nearly_full(std::uint32_t used) const {
    return used + 3 * gridDim.x * blockDim.x * space_.hits.per_action >= space_.hits.limit();
  }

  __device__ void add_to_table(ChannelHit const& row) {
    if (!space_.hits.add(row)) return;
    is_short_ |= is_nearly_full(atomicAdd(&space_.queues.state->live_hits.size, 1) + 1);
    took_room_ = true;
  }

  Workspace<Real> const& space_;
  std::uint32_t counts_[counter_count] = {};
  bool took_room_ = false;
  bool is_short_ = false;
};

}  // namespace shower::cuda
