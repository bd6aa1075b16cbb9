/// One charged step for all the lanes of a pack.
///
/// This file is compiled once for each instruction set. The linker keeps any one copy of an inline
/// function, so a copy made here could reach a CPU that cannot run it. `step_lanes` therefore
/// inlines all that it uses but the functions in `track_lanes.cpp`, and a test looks for copies.

#include "transport/packs/pack_world.hpp"

namespace shower {
namespace {

template<class Of>
HOST_DEVICE Vec3<Pack> collect_vectors(Of const& of) {
  return {Pack::collect([&](int lane) { return of(lane).x; }),
          Pack::collect([&](int lane) { return of(lane).y; }),
          Pack::collect([&](int lane) { return of(lane).z; })};
}

/// The uniform field in the frame of each lane's volume.
HOST_DEVICE BasicField<Pack> field_in(TrackLanes const& lanes) {
  Field const& field = lanes.world.field;
  if (lanes.turned == 0) return {vec3_cast<Pack>(field.axis), field.strength};
  PerLane<Vec3d> axes;
  lanes.find_field_axes(axes);
  return {collect_vectors([&](int lane) { return axes[lane]; }), field.strength};
}

/// Moves the lanes for `take_step`: in a uniform field together, and through the navigator one by
/// one.
struct PackMover {
  static constexpr bool navigates = true;

  TrackLanes& lanes;
  Action action;

  [[nodiscard]] HOST_DEVICE bool tries_freely() const { return action == Action::charged_interior; }
  HOST_DEVICE static bool in_vacuum() { return false; }
  HOST_DEVICE static void rejoin() {}

  [[nodiscard]] HOST_DEVICE BasicFreeMove<Pack> move_freely(BasicTrack<Pack> const& track,
                                                            Pack length) const {
    if (lanes.world.features.local_field) {
      PerLane<FreeMove> each{};
      lanes.find_free_moves(length.lanes().data(), each.data());
      return {{collect_vectors([&](int lane) { return each[lane].end.displacement; }),
               collect_vectors([&](int lane) { return each[lane].end.direction; })},
              Pack::collect([&](int lane) { return each[lane].sagitta; }),
              Pack::collect([&](int lane) { return each[lane].whole ? 1.0 : 0.0; }) == 1};
    }
    if (lanes.world.field.strength == 0) return move_straight(track.direction, length);
    BasicHelix<Pack> const helix(field_in(lanes), signed_momentum(track));
    return shower::move_freely(helix, track.direction, length);
  }

  HOST_DEVICE Reach<Pack> navigate(BasicTrack<Pack>& track, Pack length, Pack clearance,
                                   Pack::Mask wanted) const {
    lanes.navigated = wanted.bits() & lanes.taken();
    track.store_rays(lanes);
    PerLane<double> reached = length.lanes();
    unsigned const hits = lanes.navigate(reached.data(), clearance.lanes().data());
    track.load_rays(lanes);
    return {Pack::collect([&](int lane) { return reached[lane]; }),
            Pack::Mask::from_bits(lanes.navigated), Pack::Mask::from_bits(hits)};
  }
};

template<class T>
HOST_DEVICE void store(TrackLanes::Each<T>& to, PerLane<T> const& from) {
  for (int lane = 0; lane < Pack::width; ++lane) to[lane] = from[lane];
}

HOST_DEVICE void store(Vec3<TrackLanes::Each<double>>& to, Vec3<Pack> const& from) {
  store(to.x, from.x.lanes());
  store(to.y, from.y.lanes());
  store(to.z, from.z.lanes());
}

template<PhysicsList List, bool Scaled>
__attribute__((flatten, noinline)) void step_lanes(TrackLanes& lanes, Action action) {
  BasicWorld<Pack> const world{lanes.world};
  BasicTrack<Pack> track(lanes);
  StepFor<List, Pack, PackSite<Scaled>> step(world, {lanes}, track, true);
  PackMover mover{lanes, action};
  lanes.navigated = 0;
  Stride<Pack> const stride = take_step(step, track, mover);
  track.store(lanes);
  lanes.progress = stride.progress.bits();
  store(lanes.losses, stride.loss.lanes());
  auto const actions = stride.next.lanes();
  for (int lane = 0; lane < Pack::width; ++lane)
    lanes.next[lane] = static_cast<Action>(actions[lane]);
  if (!lanes.records_all) return;
  store(lanes.lengths, stride.length.lanes());
  store(lanes.clearances, stride.clearance.lanes());
  store(lanes.starts, stride.start);
  store(lanes.ends, stride.end);
  store(lanes.streams, stride.stream.lanes());
}

void step_pack(TrackLanes& lanes, Action action) {
  static_assert(Pack::width <= TrackLanes::most);
  EXPECT(lanes.count > 0 && lanes.count <= Pack::width);
  if (lanes.count < Pack::width) lanes.fill_idle(Pack::width);
  bool const scaled = lanes.divided != 0 && lanes.world.phantom.voxels.densities != nullptr;
  using enum PhysicsList;
  if (lanes.world.physics.list == precise) {
    (scaled ? step_lanes<precise, true> : step_lanes<precise, false>)(lanes, action);
  } else {
    (scaled ? step_lanes<basic, true> : step_lanes<basic, false>)(lanes, action);
  }
}

}  // namespace

#ifdef SHOWERBENCH_STEP_WITH_AVX512
constinit PackStepper const avx512_stepper{simd::name, Pack::width, step_pack};
#else
constinit PackStepper const baseline_stepper{simd::name, Pack::width, step_pack};
#endif

}  // namespace shower
