#pragma once

#include "backend/queue_plan.hpp"

/// The queues and tallies of one stream, as kernels see them.
namespace shower::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned lane_index() { return threadIdx.x % warp_size; }

/// How many lanes of `mask` come before this one.
__device__ inline unsigned rank_in(unsigned mask) {
  return __popc(mask & ((1U << lane_index()) - 1));
}

struct QueueState {
  /// Raised by atomic operations, and so in a cache line of its own.
  struct alignas(128) Live {
    std::uint32_t size;
  };
  Live live[action_count];  ///< Sizes as pushes raise them.
  Live dealt;  ///< Tracks that the running kernel's warps have claimed, after their first.
  /// Sizes and heads as the last kernel left them. They hold still while a kernel runs.
  QueueSizes sizes;
  QueueSizes heads;
  std::uint32_t finished_blocks;
};

/// A ring of tracks for each action. A track is cut into 16-byte pieces, each kind of piece in an
/// array of its own, so that a warp's accesses are contiguous.
struct Queues {
  static constexpr int piece_count = sizeof(Track) / sizeof(uint4);
  using Pieces = std::array<uint4, piece_count>;

  uint4* pieces;
  QueueState* state;
  std::uint32_t capacity;

  [[nodiscard]] __device__ std::uint32_t wrapped(std::uint32_t slot) const {
    return slot >= capacity ? slot - capacity : slot;
  }

  /// The first piece of the track at `place` from the head.
  [[nodiscard]] __device__ uint4* address(Action action, std::uint32_t place) const {
    auto const queue = static_cast<std::size_t>(action);
    return pieces + queue * piece_count * capacity + wrapped(state->heads[queue] + place);
  }

  // Tracks pass the first-level cache by, and leave it to the tables.
  [[nodiscard]] __device__ Track read(Action action, std::uint32_t place) const {
    uint4 const* const source = address(action, place);
    Pieces track;
    for (int i = 0; i < piece_count; ++i) track[i] = __ldcg(source + std::size_t{capacity} * i);
    return math::bit_cast<Track>(track);
  }

  __device__ void write(Action action, std::uint32_t place, Track const& track) const {
    uint4* const target = address(action, place);
    auto const bits = math::bit_cast<Pieces>(track);
    for (int i = 0; i < piece_count; ++i) __stcg(target + std::size_t{capacity} * i, bits[i]);
  }

  /// Lanes that push to one queue together share one atomic operation.
  __device__ void push(Action action, Track const& track) const {
    unsigned const peers = __match_any_sync(__activemask(), static_cast<unsigned>(action));
    unsigned const rank = rank_in(peers);
    std::uint32_t first = 0;
    if (rank == 0) first = atomicAdd(&state->live[static_cast<int>(action)].size, __popc(peers));
    std::uint32_t const place = __shfl_sync(peers, first, __ffs(peers) - 1) + rank;
    EXPECT(place < capacity);
    write(action, place, track);
  }

  /// Every thread of a kernel calls this last. The block that ends last takes the `taken` tracks
  /// off the queue of `action`, and publishes the sizes for the next kernel.
  __device__ void settle(Action action, std::uint32_t taken) const {
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    if (atomicInc(&state->finished_blocks, gridDim.x - 1) != gridDim.x - 1) return;
    __threadfence();
    auto const own = static_cast<int>(action);
    state->heads[own] = wrapped(state->heads[own] + taken);
    QueueSizes sizes;
    for (int i = 0; i < action_count; ++i) sizes[i] = __ldcg(&state->live[i].size);
    state->live[own].size = sizes[own] -= taken;
    state->sizes = sizes;
    state->dealt.size = 0;
  }
};

/// Several copies of the cells spread the atomic additions.
struct Tallies {
  unsigned long long* counters;
  unsigned long long* cells;  ///< By copy, group and cell.
  std::uint32_t cell_count;
  std::uint32_t copies;  ///< A power of two.
};

/// The `Sink` of one GPU thread.
class DeviceSink {
 public:
  __device__ DeviceSink(Queues const& queues, Tallies const& tallies)
      : queues_(queues), tallies_(tallies) {}

  __device__ void add(std::uint32_t group, std::uint32_t cell, std::uint64_t amount) const {
    std::uint32_t const row = (blockIdx.x & (tallies_.copies - 1)) * group_count + group;
    atomicAdd(tallies_.cells + (row * tallies_.cell_count + cell), amount);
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
      __syncwarp();
      if (__any_sync(all_lanes, counts_[i] != 0) == 0) continue;
      std::uint32_t sum = counts_[i];
      for (int step = 1; step < warp_size; step *= 2) sum += __shfl_xor_sync(all_lanes, sum, step);
      if (lane_index() == 0) atomicAdd(tallies_.counters + i, sum);
    }
  }

 private:
  Queues const& queues_;
  Tallies const& tallies_;
  std::uint32_t counts_[counter_count] = {};
};

}  // namespace shower::cuda
