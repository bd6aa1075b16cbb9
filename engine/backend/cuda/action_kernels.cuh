#pragma once

#include <type_traits>

#include "backend/cuda/sinks.cuh"
#include "transport/actions/actions.hpp"

/// The kernels that perform actions.
namespace shower::cuda {

/// Sorting pays where volumes differ in the code that they need. Among boxes they do not, and among
/// simple solids only at their boundaries. The more code a sorted kernel has, the more it gains
/// from being one block, whose warps share their fetches.
constexpr KernelShape shape_of(Action action, Repertoire needed) {
  bool const boxes = needed == Repertoire::aligned_boxes;
  bool const general = needed >= Repertoire::all_solids;
  switch (action) {
    case Action::charged_interior:
      return {block_size, 4, general};
    case Action::charged_boundary:
      if (boxes) return {block_size, 4, false};
      return {(general ? 2 : 3) * block_size, 1, true};
    case Action::photon_flight:
      if (general) return {4 * block_size, 1, true};
      return {block_size, boxes ? 5 : 4, false};
    default:
      return {block_size, 5, false};
  }
}

/// Deals a queue to one warp, a warp's width at a time, so that a warp with slow tracks takes
/// fewer.
class Dealer {
 public:
  __device__ Dealer(QueueState* state, std::uint32_t count) : state_(state), count_(count) {
    std::uint32_t const width = spread_width(count, warp_count());
    next_ = thread_index() / warp_size * width;
    if (width < warp_size) count_ = math::min(count, next_ + width);
  }

  /// Whether this warp has had all its tracks.
  [[nodiscard]] __device__ bool exhausted() const { return next_ >= count_; }

  /// It ends with the tracks that it has claimed.
  __device__ void claim_no_more() { count_ = math::min(count_, (next_ | (warp_size - 1)) + 1); }

  /// A place in the queue for each lane of `idle`, or `no_index` when they have run out.
  __device__ std::uint32_t deal(LaneMask idle) {
    if (exhausted()) return no_index;
    std::uint32_t const end = (next_ | (warp_size - 1)) + 1;
    std::uint32_t mine = next_ + rank_in(idle);
    next_ += count_lanes(idle);
    if (next_ >= end && end < count_) {
      std::uint32_t claimed = 0;
      if (lane_index() == 0) claimed = atomicAdd(&state_->dealt.size, warp_size);
      std::uint32_t const jump = shuffle(all_lanes, claimed, 0) + gridDim.x * block_size - end;
      if (mine >= end) mine += jump;
      next_ += jump;
    }
    return mine < count_ ? mine : no_index;
  }

 private:
  QueueState* state_;
  std::uint32_t count_;
  std::uint32_t next_ = 0;
};

/// Each lane keeps its track while that needs `Kind` again, and then takes another. With no more
/// to take, a warp that is a quarter idle puts its tracks back for the next round.
template<Action Kind, PhysicsList List, class Real, class Sink>
__device__ __forceinline__ void work_off_repeating(BasicWorld<Real> const& world,
                                                   Queues<Real> const& queues, std::uint32_t count,
                                                   Sink& sink) {
  // A photon's flight is short against the wait for a new track.
  constexpr int repeats = Kind == Action::photon_flight ? 2 : 1;
  // When the card is not full, idle lanes cost nothing, and going on saves rounds.
  int patience = count < gridDim.x * block_size ? 2 : 0;
  Dealer dealer(queues.state, count);
  typename Sink::Track track{};
  Action next = Action::none;
  LaneMask idle = all_lanes;
  while (true) {
    std::uint32_t const place = dealer.deal(idle);
    if ((idle >> lane_index() & 1) != 0) {
      // The new track is on its way while the old one waits for a place in its queue.
      typename Sink::Track
          arriving{};  // Left undefined, it would hold registers all round the loop.
      if (place != no_index) arriving = sink.read(Kind, place);
      sink.emit(track, next);
      track = arriving;
      next = place != no_index ? Kind : Action::none;
    }
    if (ballot(next == Kind) == 0) return;
#pragma unroll 1
    for (int i = 0; i < repeats; ++i) {
      sync_warp();
      if (next == Kind) next = perform<Kind, List>(world, track, sink);
    }
    sink.pass_on_hits();
    if (sink.is_short_of_slots()) dealer.claim_no_more();
    idle = ballot(next != Kind || sink.is_short_of_slots());
    if (dealer.exhausted() && count_lanes(idle) > warp_size / 4 && --patience < 0) idle = all_lanes;
  }
}

/// A block takes adjacent tiles, one for each warp, and its warps step together: they then fetch
/// the same instructions, of which there are far more than a cache holds. The tracks go on for a
/// while, if nearly all need `Kind` again.
template<Action Kind, PhysicsList List, class Real, class Sink>
__device__ __forceinline__ void work_off_tiles(BasicWorld<Real> const& world,
                                               Queues<Real> const& queues, Tiles const& tiles,
                                               Sink& sink) {
  constexpr std::uint32_t most_cycles = 50'000;
  __shared__ std::uint32_t claimed[2];
  std::uint32_t const count = tiles.counts->tiles;
  std::uint32_t const warps = blockDim.x / warp_size;
  // When the card is not full, idle lanes cost nothing, and going on saves rounds.
  int const too_few = count <= warp_count() ? 0 : blockDim.x * 7 / 8;
  bool const all_fit = tiles.counts->tracks <= queues.room(Kind);
  for (std::uint32_t first = blockIdx.x * warps, turn = 0; first < count;
       first = claimed[turn], turn ^= 1) {
    if (threadIdx.x == 0) {
      claimed[turn] = warp_count() + atomicAdd(&queues.state->dealt.size, warps);
    }
    std::uint32_t const index = first + threadIdx.x / warp_size;
    Tile const tile = index < count ? tiles.tiles[index] : Tile{};
    typename Sink::Track track{};
    Action next = Action::none;
    std::uint32_t bin = no_index;
    if (lane_index() < tile.count) {
      std::uint32_t const place = tiles.order[tile.first + lane_index()];
      track = sink.read(Kind, place);
      sink.begin_track();
      next = Kind;
      // Timing every tile of a large bin would queue the warps up at its counts.
      if (lane_index() == 0 && (tile.count < warp_size || index % 16 == 0)) {
        bin = tiles.bin_of(world.geometry, track.placement);
      }
    }
    auto const goes_on = [&] { return next == Kind && !sink.took_room(); };
    auto const start = cycle_count();
    std::uint32_t cycles = 0;
    do {
      sync_warp();
      if (goes_on()) next = perform<Kind, List>(world, track, sink);
      sync_warp();
      cycles = cycle_count() - start;
      if (bin != no_index) tiles.record_step(bin, cycles);
      bin = no_index;
      // Tracks that may not fit back into the queue go on until they need another action.
    } while (count_in_block(goes_on() && cycles < most_cycles) > too_few ||
             (!all_fit && count_in_block(goes_on() && !queues.has_room_for_grid(Kind)) > 0));
    sink.emit(track, next);
  }
}

/// Of the first `fliers` tracks, one that goes on as a photon also takes its first flight.
template<Action Kind, PhysicsList List, class Real, class Sink>
__device__ __forceinline__ void work_off_once(BasicWorld<Real> const& world, std::uint32_t count,
                                              std::uint32_t fliers, Sink& sink) {
  for (std::uint32_t place = thread_index(); place - lane_index() < count;
       place += gridDim.x * block_size) {
    typename Sink::Track track{};
    Action next = Action::none;
    if (place < count) {
      track = sink.read(Kind, place);
      next = perform<Kind, List>(world, track, sink);
    }
    sync_warp();
    if (place < fliers && next == Action::photon_flight) {
      next = perform<Action::photon_flight, PhysicsList::basic>(world, track, sink);
    }
    sync_warp();
    sink.emit(track, next);
    sync_warp();
    sink.pass_on_hits();
  }
}

template<int Set>
inline constexpr Repertoire solids_of = kernel_features[Set].solids;

/// With the repertoire a constant, the compiler drops the code for all else, and its need for
/// registers. The large ones are not copied: their functions take the world by its address.
template<Repertoire Needed, class Real>
__device__ __forceinline__ decltype(auto) world_for(BasicWorld<Real> const& world) {
  if constexpr (Needed >= Repertoire::all_solids) {
    return world;
  } else {
    BasicWorld<Real> copy = world;
    copy.geometry.solids.repertoire = Needed;
    return copy;
  }
}

template<Action Kind, PhysicsList List, int Set, class Real>
__device__ __forceinline__ void work_off(BasicWorld<Real> const& world,
                                         Workspace<Real> const& space) {
  Queues<Real> const& queues = space.queues;
  constexpr bool sorted = shape_of(Kind, solids_of<Set>).sorted;
  DeviceSink<Real, Set, !sorted && Kind != Action::photon_flight> sink(space);
  std::uint32_t const count =
      sorted ? space.tiles.counts->tracks : space.safe_count(Kind, gridDim.x * block_size);
  constexpr bool is_dealt = !sorted && is_move(Kind);
  static_assert(!is_dealt || !has_crossings<DeviceSink<Real, Set>>,
                "only tiles bound the crossings");
  if constexpr (sorted) {
    work_off_tiles<Kind, List>(world, queues, space.tiles, sink);
  } else if constexpr (is_dealt) {
    work_off_repeating<Kind, List>(world, queues, count, sink);
  } else {
    // A flight may lead back to this queue, so only those fly for which that has room: to hold back
    // the others would keep it full.
    constexpr bool and_fly = scatters_photons(Kind) && solids_of<Set> == Repertoire::aligned_boxes;
    std::uint32_t const fliers =
        and_fly ? room_for_photons(queues.state->sizes, queues.capacity) : 0;
    work_off_once<Kind, List>(world, count, fliers, sink);
  }
  sink.flush();
  queues.settle(Kind, count, is_dealt);
}

/// Performs one action on the tracks that wait for it. It is given by its index, since nvcc cannot
/// launch a kernel that is named by a value with no enumerator.
template<int Index, class Real, int Set, PhysicsList List>
__global__ void LAUNCH_BOUNDS(shape_of(Action{Index}, solids_of<Set>).threads,
                              shape_of(Action{Index}, solids_of<Set>).resident_blocks)
    act(GRID_CONSTANT Workspace<Real> const space) {
  work_off<Action{Index}, List, Set>(world_for<solids_of<Set>>(space.world), space);
}

template<class Real, int Set>
__global__ void __launch_bounds__(block_size)
    start_primaries(GRID_CONSTANT Workspace<Real> const space, Batch batch) {
  std::uint32_t const index = thread_index();
  if (index < batch.count) {
    DeviceSink<Real, Set> sink(space);
    typename DeviceSink<Real, Set>::Track track;
    sink.emit(track, start_primary(world_for<solids_of<Set>>(space.world), batch.first + index,
                                   track, sink));
  }
  space.queues.settle(Action::charged_interior, 0);
}

template<class Real, int Set>
KernelSet<Real> kernel_set(PhysicsList list) {
  KernelSet<Real> set{{}, start_primaries<Real, Set>};
  for (int index = 0; index < action_count; ++index) {
    set.shapes[index] = shape_of(static_cast<Action>(index), solids_of<Set>);
    with_action(static_cast<Action>(index), [&](auto kind) {
      constexpr Action action = decltype(kind)::value;
      constexpr auto row = static_cast<int>(action);
      set.actions[index] = list == PhysicsList::basic
                               ? act<row, Real, Set, PhysicsList::basic>
                               : act<row, Real, Set, list_for<action, PhysicsList::precise>>;
    });
  }
  return set;
}

}  // namespace shower::cuda
