#pragma once

#include "backend/cuda/action_kernels.cuh"

/// With few tracks, a round of one kernel for each action is mostly waiting. This kernel is a whole
/// round, in which a lane follows its track from action to action.
namespace shower::cuda {

/// In line, the actions together would take twice as long to compile as all the other kernels.
template<Action Kind, PhysicsList List, int Set, class Real, class Sink>
__device__ __noinline__ Action perform_apart(Workspace<Real> const& space,
                                             typename Sink::Track& held, Sink& sink) {
  typename Sink::Track track = held;
  Action const next = perform<Kind, List>(world_for<solids_of<Set>>(space.world), track, sink);
  held = track;
  return next;
}

template<int Set, int Index = 0, class Real, class Sink>
__device__ __forceinline__ Action perform_any(Action action, Workspace<Real> const& space,
                                              typename Sink::Track& track, Sink& sink) {
  constexpr auto kind = static_cast<Action>(Index);
  if constexpr (Index + 1 < action_count) {
    if (action != kind) return perform_any<Set, Index + 1>(action, space, track, sink);
  }
  return space.world.physics.list == PhysicsList::basic
             ? perform_apart<kind, PhysicsList::basic, Set>(space, track, sink)
             : perform_apart<kind, list_for<kind, PhysicsList::precise>, Set>(space, track, sink);
}

/// It does nothing unless the tracks are few enough.
template<class Real, int Set>
__global__ void LAUNCH_BOUNDS(block_size, 2)
    follow_tracks(GRID_CONSTANT Workspace<Real> const space) {
  // Secondaries wait for the next kernel, so a longer one delays the shower.
  constexpr std::uint32_t most_cycles = 100'000;
  int const turns = space.turns_to_follow(*space.queues.state, warp_count());
  if (turns == 0) return;
  math::detail::load_tables();
  QueueSizes const& sizes = space.queues.state->sizes;
  DeviceSink<Real, Set> sink(space);
  // Each warp has one track before any has two.
  std::uint32_t place =
      lane_index() * warp_count() + threadIdx.x / warp_size * gridDim.x + blockIdx.x;
  int queue = 0;
  while (queue < action_count && place >= sizes[queue]) place -= sizes[queue++];
  auto next = static_cast<Action>(queue);
  typename DeviceSink<Real, Set>::Track track{};
  if (next != Action::none) track = sink.read(next, place);
  auto const start = cycle_count();
  for (int turn = 0; turn < turns; ++turn) {
    bool const goes_on = next != Action::none && !sink.took_room();
    if (ballot(goes_on && cycle_count() - start < most_cycles) == 0) break;
    if (goes_on) next = perform_any<Set>(next, space, track, sink);
  }
  sink.emit(track, next);
  sink.flush();
  space.queues.settle_with([&](int index) { return sizes[index]; });
}

}  // namespace shower::cuda
