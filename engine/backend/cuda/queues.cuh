#pragma once

#include "backend/cuda/platform.cuh"
#include "backend/schedule/queue_plan.hpp"
#include "transport/track.hpp"

/// The queues and tallies of one stream, as kernels see them.
namespace shower::cuda {

inline constexpr LaneMask all_lanes = ~LaneMask{0} >> (8 * sizeof(LaneMask) - warp_size);

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ inline unsigned warp_count() { return gridDim.x * blockDim.x / warp_size; }

/// How many lanes of `mask` come before this one.
__device__ inline unsigned rank_in(LaneMask mask) {
  return count_lanes(mask & ((LaneMask{1} << lane_index()) - 1));
}

/// Adds 1 to a count, and returns what it was. Lanes that come together with one `key`, which tells
/// the counts apart, share an atomic operation.
template<int KeyBits = 32>
__device__ std::uint32_t count_up(std::uint32_t* count, unsigned key) {
  LaneMask const together = lanes_together();
  LaneMask const peers = lanes_with_same<KeyBits>(together, key);
  unsigned const rank = rank_in(peers);
  std::uint32_t first = 0;
  if (rank == 0) first = atomicAdd(count, count_lanes(peers));
  return shuffle(together, first, first_lane(peers)) + rank;
}

/// The tracks that each warp should take at once. A short queue is spread over many warps. Each
/// then has fewer branches to take in turn, and the kernel ends sooner.
__device__ inline std::uint32_t spread_width(std::uint32_t count, std::uint32_t warps) {
  std::uint32_t width = warp_size;
  while (width > 1 && count <= warps * width / 4) width /= 2;
  return width;
}

struct QueueState {
  /// Raised by atomic operations, and so in a cache line of its own.
  struct alignas(128) Live {
    std::uint32_t size;
  };
  Live live[action_count];  ///< Sizes as pushes raise them.
  Live dealt;      ///< Tracks that the running kernel's warps have claimed, after their first.
  Live live_hits;  ///< Slots of the hit table in use.
  struct alignas(128) {
    unsigned long long size;
  } claimed_crossings;  ///< It runs on past the end of their list.
  /// Sizes and heads as the last kernel left them. They hold still while a kernel runs.
  QueueSizes sizes;
  QueueSizes heads;
  std::uint32_t hits;
  std::uint32_t crossings;
  std::uint32_t spare_crossings;  ///< At the end of a full list.
  std::uint32_t longest_flight;   ///< The most crossings that a photon has had to wait for.
  std::uint32_t finished_blocks;
};

/// A ring of tracks for each action. A track is cut into 16-byte pieces, each kind of piece in an
/// array of its own, so that a warp's accesses are contiguous.
template<class Real>
struct Queues {
  using Track = BasicTrack<Real>;
  static constexpr int piece_count = sizeof(Track) / sizeof(uint4);
  using Pieces = std::array<uint4, piece_count>;

  uint4* pieces;
  QueueState* state;
  std::uint32_t capacity;
  void* fields[column_field_count];  ///< Of the tracks' columns. Null for one that the run lacks.

  [[nodiscard]] __device__ std::uint32_t wrapped(std::uint32_t slot) const {
    return slot >= capacity ? slot - capacity : slot;
  }

  /// In a queue, when the running kernel began.
  [[nodiscard]] __device__ std::uint32_t room(Action action) const {
    return capacity - state->sizes[static_cast<int>(action)];
  }

  /// Whether a queue could take a track from each thread now. It cannot overflow if each thread
  /// asks before each push.
  [[nodiscard]] __device__ bool has_room_for_grid(Action action) const {
    std::uint32_t const size = load_coherent(&state->live[static_cast<int>(action)].size);
    return capacity - size >= gridDim.x * blockDim.x;
  }

  /// The first piece of the track at `place` from the head.
  [[nodiscard]] __device__ uint4* address(Action action, std::uint32_t place) const {
    auto const queue = static_cast<std::size_t>(action);
    return pieces + queue * piece_count * capacity + wrapped(state->heads[queue] + place);
  }

  /// Calls `copy(field, address)` for those of the `Compiled` columns that the run has.
  template<Columns Compiled, class Holder, class Copy>
  __device__ void copy_columns(Action action, std::uint32_t place, Holder& track, Copy copy) const {
    for_each_field<Compiled>(track, [&](int number, Columns /*column*/, auto& field) {
      if (fields[number] == nullptr) return;
      auto const queue = static_cast<std::size_t>(action);
      copy(field, static_cast<std::remove_cvref_t<decltype(field)>*>(fields[number]) +
                      queue * capacity + wrapped(state->heads[queue] + place));
    });
  }

  template<Columns Compiled>
  [[nodiscard]] __device__ TrackWith<Real, Compiled> read(Action action,
                                                          std::uint32_t place) const {
    uint4 const* const source = address(action, place);
    Pieces bits;
    for (int i = 0; i < piece_count; ++i)
      bits[i] = load_uncached(source + std::size_t{capacity} * i);
    if constexpr (Compiled == 0) {
      return math::bit_cast<Track>(bits);
    } else {
      TrackColumns columns;
      copy_columns<Compiled>(action, place, columns,
                             [](auto& field, auto* from) { field = load_uncached(from); });
      return {math::bit_cast<Track>(bits), columns};
    }
  }

  /// As `read`, but only the pieces that the caller uses are loaded.
  [[nodiscard]] __device__ Track peek(Action action, std::uint32_t place) const {
    uint4 const* const source = address(action, place);
    Pieces track;
    for (int i = 0; i < piece_count; ++i) track[i] = source[std::size_t{capacity} * i];
    return math::bit_cast<Track>(track);
  }

  template<Columns Compiled>
  __device__ void write(Action action, std::uint32_t place,
                        TrackWith<Real, Compiled> const& track) const {
    uint4* const target = address(action, place);
    auto const bits = math::bit_cast<Pieces>(static_cast<Track const&>(track));
    for (int i = 0; i < piece_count; ++i)
      store_uncached(target + std::size_t{capacity} * i, bits[i]);
    copy_columns<Compiled>(action, place, track,
                           [](auto field, auto* to) { store_uncached(to, field); });
  }

  template<Columns Compiled>
  __device__ void push(Action action, TrackWith<Real, Compiled> const& track) const {
    auto const queue = static_cast<unsigned>(action);
    std::uint32_t const place = count_up<4>(&state->live[queue].size, queue);
    EXPECT(place < capacity);
    write<Compiled>(action, place, track);
  }

  /// Every thread of a kernel calls this last. The block that ends last takes the `taken` tracks
  /// off the queue of `action`, and publishes the sizes for the next kernel. Of tracks that were
  /// `dealt`, it takes no more than the warps have claimed.
  __device__ void settle(Action action, std::uint32_t taken, bool dealt = false) const {
    settle_with([&](int queue) {
      if (queue != static_cast<int>(action)) return 0U;
      return dealt ? math::min(taken, gridDim.x * blockDim.x + load_coherent(&state->dealt.size))
                   : taken;
    });
  }

  /// The same, where `taken_from(queue)` tracks leave each queue.
  template<class Taken>
  __device__ void settle_with(Taken const& taken_from) const {
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    if (atomicInc(&state->finished_blocks, gridDim.x - 1) != gridDim.x - 1) return;
    __threadfence();
    QueueSizes sizes;
    for (int i = 0; i < action_count; ++i) sizes[i] = load_coherent(&state->live[i].size);
    for (int i = 0; i < action_count; ++i) {
      if (std::uint32_t const taken = taken_from(i); taken > 0) {
        state->heads[i] = wrapped(state->heads[i] + taken);
        state->live[i].size = sizes[i] -= taken;
      }
    }
    state->sizes = sizes;
    state->dealt.size = 0;
    if (fields[0] == nullptr) return;
    state->hits = load_coherent(&state->live_hits.size);
    state->crossings = static_cast<std::uint32_t>(
        math::min(load_coherent(&state->claimed_crossings.size), 1ULL << 31));
  }
};

/// Several copies of the cells spread the atomic additions.
struct Tallies {
  unsigned long long* counters;
  unsigned long long* cells;  ///< By copy, group and cell.
  std::uint32_t cell_count;
  std::uint32_t copies;  ///< A power of two.
};

}  // namespace shower::cuda
