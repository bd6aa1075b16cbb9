#pragma once

#include "backend/cuda/queues.cuh"
#include "backend/primaries.hpp"

namespace shower::cuda {

inline constexpr int block_size = 128;

/// The argument of every kernel.
struct Workspace {
  World world;
  Queues queues;
  Tallies tallies;
};

#ifndef X_INT
#define X_INT 4
#endif
#ifndef X_BND
#define X_BND 4
#endif
#ifndef X_PHO
#define X_PHO 5
#endif
#ifndef X_OTH
#define X_OTH 5
#endif

/// The blocks that should fit on a multiprocessor, which caps a kernel's registers.
constexpr int resident_blocks(Action action) {
  switch (action) {
    case Action::charged_interior:
      return X_INT;
    case Action::charged_boundary:
      return X_BND;
    case Action::photon_flight:
      return X_PHO;
    default:
      return X_OTH;
  }
}

/// Deals a queue to the warps in interleaved tiles, with no atomic operation.
class Dealer {
 public:
  __device__ explicit Dealer(std::uint32_t count) : count_(count) {}

  /// Whether this warp has had all its tracks.
  [[nodiscard]] __device__ bool exhausted() const { return place(dealt_) >= count_; }

  /// A place in the queue for each lane of `idle`, or `no_index` when they have run out.
  __device__ std::uint32_t deal(unsigned idle) {
    std::uint32_t const mine = place(dealt_ + rank_in(idle));
    dealt_ += __popc(idle);
    return mine < count_ ? mine : no_index;
  }

 private:
  [[nodiscard]] __device__ static std::uint32_t place(std::uint32_t number) {
    std::uint32_t const first = blockIdx.x * block_size + threadIdx.x - lane_index();
    return first + number / warp_size * (gridDim.x * block_size) + number % warp_size;
  }

  std::uint32_t count_;
  std::uint32_t dealt_ = 0;
};

/// Each lane keeps its track while that needs `Kind` again, and then takes another. With no more
/// to take, a warp that is mostly idle puts its tracks back for the next round.
template<Action Kind>
__device__ void work_off_repeating(Workspace const& space, std::uint32_t count, DeviceSink& sink) {
  // When the card is not full, idle lanes cost nothing, and going on saves rounds.
  int patience = count < gridDim.x * block_size ? 4 : 0;
  Dealer dealer(count);
  Track track;
  bool busy = false;
  unsigned idle = all_lanes;
  while (idle != all_lanes || !dealer.exhausted()) {
    std::uint32_t const place = dealer.deal(idle);
    if (!busy && place != no_index) {
      track = space.queues.read(Kind, place);
      busy = true;
    }
    Action next = Action::none;
    if (busy) next = perform<Kind>(space.world, track, sink);
    idle = __ballot_sync(all_lanes, next != Kind);
    if (dealer.exhausted() && __popc(idle) > warp_size / 2 && --patience < 0) idle = all_lanes;
    busy = (idle >> lane_index() & 1) == 0;
    if (!busy) sink.emit(track, next);
  }
}

template<Action Kind>
__device__ void work_off_once(Workspace const& space, std::uint32_t count, DeviceSink& sink) {
  for (Dealer dealer(count); !dealer.exhausted();) {
    std::uint32_t const place = dealer.deal(all_lanes);
    Track track;
    Action next = Action::none;
    if (place != no_index) {
      track = space.queues.read(Kind, place);
      next = perform<Kind>(space.world, track, sink);
    }
    __syncwarp();
    sink.emit(track, next);
    __syncwarp();
  }
}

/// Performs one action on the tracks that wait for it.
template<Action Kind>
__global__ void __launch_bounds__(block_size, resident_blocks(Kind))
    act(__grid_constant__ Workspace const space) {
  Queues const& queues = space.queues;
  std::uint32_t const count =
      safe_count(Kind, queues.state->sizes, queues.capacity, gridDim.x * block_size);
  DeviceSink sink(queues, space.tallies);
  if constexpr (yield(Kind, Kind) > 0) {
    work_off_repeating<Kind>(space, count, sink);
  } else {
    work_off_once<Kind>(space, count, sink);
  }
  sink.flush();
  queues.settle(Kind, count);
}

__global__ void __launch_bounds__(block_size)
    start_primaries(__grid_constant__ Workspace const space, Batch batch) {
  std::uint32_t const index = blockIdx.x * block_size + threadIdx.x;
  if (index < batch.count) {
    DeviceSink sink(space.queues, space.tallies);
    Track track;
    sink.emit(track, start_primary(space.world, batch.first + index, track, sink));
  }
  space.queues.settle(Action::charged_interior, 0);
}

/// Copies tracks between `outside` and a queue, from its place `first` on.
__global__ void copy_tracks(Queues queues, Action action, std::uint32_t first, Track* outside,
                            std::uint32_t count, bool inwards) {
  std::uint32_t const index = blockIdx.x * block_size + threadIdx.x;
  if (index >= count) return;
  if (inwards) {
    queues.write(action, first + index, outside[index]);
  } else {
    outside[index] = queues.read(action, first + index);
  }
}

}  // namespace shower::cuda
