#pragma once

#include <type_traits>

#include "backend/cuda/sinks.cuh"
#include "transport/actions/actions.hpp"

/// The kernels that perform actions.
namespace shower::cuda {

/// Sorting pays where volumes differ in the code that they need. Among boxes they do not, and among
/// simple solids not for a step that stays inside. The more code a sorted kernel has, the more it
/// gains from being one block, whose warps share their fetches.
constexpr KernelShape shape_of(Action action, Repertoire needed) {
  bool const boxes = needed == Repertoire::aligned_boxes;
  bool const general = makes_calls(needed);
  switch (action) {
    case Action::charged_interior:
      return {block_size, 4, general};
    case Action::charged_boundary:
      if (boxes) return {block_size, 4, false};
      return {(general ? 2 : 3) * block_size, 1, true};
    default:
      return {block_size, general ? 4 : 5, action == Action::photon_flight && !boxes};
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

/// The threads that take adjacent tiles, one for each warp, and step together. A block's warps then
/// fetch the same instructions, of which a charged step has far more than a cache holds.
struct BlockCrew {
  [[nodiscard]] __device__ static std::uint32_t size() { return blockDim.x; }
  [[nodiscard]] __device__ static int count(bool vote) { return count_in_block(vote); }

  /// Asks for the next tiles. `claimed` gives the first of them, after a `count`.
  __device__ void claim(QueueState& state) {
    turn ^= 1;
    if (threadIdx.x == 0) firsts()[turn] = atomicAdd(&state.dealt.size, size() / warp_size);
  }
  [[nodiscard]] __device__ std::uint32_t claimed() const { return firsts()[turn]; }

  __device__ static std::uint32_t* firsts() {
    __shared__ std::uint32_t by_turn[2];
    return by_turn;
  }

  int turn = 0;
};

/// A photon's flight has little code and an uneven length, so its warps do not wait for each other.
struct WarpCrew {
  [[nodiscard]] __device__ static std::uint32_t size() { return warp_size; }
  [[nodiscard]] __device__ static int count(bool vote) { return count_lanes(ballot(vote)); }

  __device__ void claim(QueueState& state) {
    if (lane_index() == 0) first = atomicAdd(&state.dealt.size, 1);
  }
  [[nodiscard]] __device__ std::uint32_t claimed() const { return shuffle(all_lanes, first, 0); }

  std::uint32_t first = 0;
};

/// The tracks of a crew's tiles go on for a while, if most need `Kind` again.
template<Action Kind, PhysicsList List, class Real, class Sink>
__device__ __forceinline__ void work_off_tiles(BasicWorld<Real> const& world,
                                               Queues<Real> const& queues, Tiles const& tiles,
                                               Sink& sink) {
  constexpr std::uint32_t most_cycles = 50'000;
  // A step that stays inside is cheap against a turn in the queue, and its track stays in its bin.
  constexpr int eighths = Kind == Action::charged_interior ? 5 : 7;
  std::conditional_t<Kind == Action::photon_flight, WarpCrew, BlockCrew> crew;
  std::uint32_t const count = tiles.counts->tiles;
  // When the card is not full, idle lanes cost nothing, and going on saves rounds.
  int const too_few = count <= warp_count() ? 0 : crew.size() * eighths / 8;
  bool const all_fit = tiles.counts->tracks <= queues.room(Kind);
  std::uint32_t const own = threadIdx.x % crew.size() / warp_size;
  for (std::uint32_t first = thread_index() / warp_size - own; first < count;
       first = warp_count() + crew.claimed()) {
    crew.claim(*queues.state);
    std::uint32_t const index = first + own;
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
    } while (crew.count(goes_on() && cycles < most_cycles) > too_few ||
             (!all_fit && crew.count(goes_on() && !queues.has_room_for_grid(Kind)) > 0));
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
  if constexpr (makes_calls(Needed)) {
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
  math::detail::load_tables();
  work_off<Action{Index}, List, Set>(world_for<solids_of<Set>>(space.world), space);
}

template<class Real, int Set>
__global__ void __launch_bounds__(block_size)
    start_primaries(GRID_CONSTANT Workspace<Real> const space, Batch batch) {
  math::detail::load_tables();
  std::uint32_t const index = thread_index();
  if (index < batch.count) {
    DeviceSink<Real, Set> sink(space);
    typename DeviceSink<Real, Set>::Track track;
    sink.emit(track, start_primary(world_for<solids_of<Set>>(space.world), batch.first + index,
                                   track, sink));
  }
  space.queues.settle(Action::charged_interior, 0);
}

}  // namespace shower::cuda
