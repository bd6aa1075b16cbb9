#pragma once

#include "backend/cuda/queues.cuh"
#include "transport/results/event_rows.hpp"
#include "transport/results/track_row.hpp"

/// Where a stream's kernels put the events' rows.
namespace shower::cuda {

/// A hash table with linear probing. An empty slot is all zeros, so a slot holds its key plus one.
struct HitTable {
  ChannelHit* slots;  ///< Null if no hits are kept.
  int bits;           ///< Of a slot's index.
  int per_action;     ///< The most slots that one action of one track takes.

  [[nodiscard]] __host__ __device__ std::uint32_t size() const { return 1U << bits; }
  /// How many slots may be used.
  [[nodiscard]] __host__ __device__ std::uint32_t limit() const { return size() / 4 * 3; }

  /// Returns whether that took a new slot.
  __device__ bool add(ChannelHit const& hit) const {
    using Word = unsigned long long;
    for (std::uint32_t slot = ChannelHit::slot_of(hit.key, bits);;
         slot = (slot + 1) & (size() - 1)) {
      auto* const owner = reinterpret_cast<Word*>(&slots[slot].key);
      Word found = load_coherent(owner);
      if (found == 0) found = atomicCAS(owner, Word{0}, Word{hit.key + 1});
      if (found != 0 && found != hit.key + 1) continue;
      if (hit.kind() == ChannelHit::time) {
        atomicMax(owner + 1, Word{hit.amount});
      } else {
        add_to_sum(owner + 1, hit.amount);
      }
      return found == 0;
    }
  }
};

struct CrossingList {
  CrossingRow* rows;  ///< Null if none are kept.
  std::uint32_t size;

  /// Null if so many do not fit.
  __device__ CrossingRow* claim(QueueState& state, std::uint32_t count) const {
    unsigned long long const first = atomicAdd(&state.claimed_crossings.size, count);
    if (first + count <= size) return rows + first;
    if (first < size) state.spare_crossings = size - static_cast<std::uint32_t>(first);
    atomicMax(&state.longest_flight, count);
    return nullptr;
  }
};

/// One event's part of the steps' rows. All that do not fit go to its last.
struct StepShelf {
  TrackRow* rows;
  std::uint32_t size;
  std::uint32_t used;
  std::uint32_t first_primary;  ///< In the slice.
};

}  // namespace shower::cuda
