#pragma once

#include <type_traits>

#include "backend/cuda/sinks.cuh"

/// The kernels that perform actions.
namespace shower::cuda {

/// The blocks that should fit on a multiprocessor, which caps a kernel's registers.
constexpr int resident_blocks(Action action, Repertoire needed) {
  bool const boxes = needed == Repertoire::aligned_boxes;
  switch (action) {
    case Action::charged_interior:
      return 4;
    case Action::charged_boundary:
      return boxes ? 4 : 3;
    case Action::photon_flight:
      return boxes ? 5 : 4;
    default:
      return 5;
  }
}

/// Deals a queue to one warp, a tile at a time, so that a warp with slow tracks takes fewer.
class Dealer {
 public:
  __device__ Dealer(QueueState* state, std::uint32_t count) : state_(state), count_(count) {}

  /// Whether this warp has had all its tracks.
  [[nodiscard]] __device__ bool exhausted() const { return next_ >= count_; }

  /// A place in the queue for each lane of `idle`, or `no_index` when they have run out.
  __device__ std::uint32_t deal(unsigned idle) {
    if (exhausted()) return no_index;
    std::uint32_t const end = (next_ | (warp_size - 1)) + 1;
    std::uint32_t mine = next_ + rank_in(idle);
    next_ += __popc(idle);
    if (next_ >= end) {
      std::uint32_t tile = 0;
      if (lane_index() == 0) tile = atomicAdd(&state_->dealt.size, warp_size);
      std::uint32_t const jump = __shfl_sync(all_lanes, tile, 0) + gridDim.x * block_size - end;
      if (mine >= end) mine += jump;
      next_ += jump;
    }
    return mine < count_ ? mine : no_index;
  }

 private:
  QueueState* state_;
  std::uint32_t count_;
  std::uint32_t next_ = thread_index() - lane_index();
};

/// Each lane keeps its track while that needs `Kind` again, and then takes another. With no more
/// to take, a warp that is mostly idle puts its tracks back for the next round.
template<Action Kind, class Sink>
__device__ __forceinline__ void work_off_repeating(World const& world, Queues const& queues,
                                                   std::uint32_t count, Sink& sink) {
  // A photon's flight is short against the wait for a new track.
  constexpr int repeats = Kind == Action::photon_flight ? 2 : 1;
  // When the card is not full, idle lanes cost nothing, and going on saves rounds.
  int patience = count < gridDim.x * block_size ? 4 : 0;
  Dealer dealer(queues.state, count);
  Track track;
  bool busy = false;
  unsigned idle = all_lanes;
  while (idle != all_lanes || !dealer.exhausted()) {
    std::uint32_t const place = dealer.deal(idle);
    if (!busy && place != no_index) {
      track = sink.take(Kind, place);
      busy = true;
    }
    Action next = busy ? Kind : Action::none;
#pragma unroll 1
    for (int i = 0; i < repeats; ++i) {
      __syncwarp();
      if (next == Kind) next = perform<Kind>(world, track, sink);
    }
    idle = __ballot_sync(all_lanes, next != Kind || sink.must_release());
    if (dealer.exhausted() && __popc(idle) > warp_size / 2 && --patience < 0) idle = all_lanes;
    busy = (idle >> lane_index() & 1) == 0;
    if (!busy) sink.emit(track, next);
  }
}

template<Action Kind, class Sink>
__device__ __forceinline__ void work_off_once(World const& world, std::uint32_t count, Sink& sink) {
  for (std::uint32_t place = thread_index(); place - lane_index() < count;
       place += gridDim.x * block_size) {
    Track track;
    Action next = Action::none;
    if (place < count) {
      track = sink.take(Kind, place);
      next = perform<Kind>(world, track, sink);
    }
    __syncwarp();
    sink.emit(track, next);
    __syncwarp();
  }
}

template<Action Kind, bool Extended>
__device__ __forceinline__ void work_off(World const& world, Workspace const& space) {
  Queues const& queues = space.queues;
  std::conditional_t<Extended, ExtendedDeviceSink, DeviceSink> sink(space);
  std::uint32_t const count = sink.safe_count(Kind);
  if constexpr (yield(Kind, Kind) > 0) {
    work_off_repeating<Kind>(world, queues, count, sink);
  } else {
    work_off_once<Kind>(world, count, sink);
  }
  sink.flush();
  queues.settle(Kind, count);
}

/// Performs one action on the tracks that wait for it.
template<Action Kind, Repertoire Needed, bool Extended>
__global__ void __launch_bounds__(block_size, resident_blocks(Kind, Needed))
    act(__grid_constant__ Workspace const space) {
  if constexpr (Needed == Repertoire::all_solids) {
    work_off<Kind, Extended>(space.world, space);
  } else {
    // With this a constant, the compiler drops the code for all else, and its need for registers.
    World world = space.world;
    world.geometry.solids.repertoire = Needed;
    work_off<Kind, Extended>(world, space);
  }
}

template<Repertoire Needed, bool Extended>
ActionKernel kernel_for(Action action) {
  return with_action(action, [](auto kind) -> ActionKernel {
    return act<decltype(kind)::value, Needed, Extended>;
  });
}

}  // namespace shower::cuda
