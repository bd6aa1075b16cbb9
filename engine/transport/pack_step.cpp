/// One charged step for all the lanes of a pack.
///
/// This file is compiled once for each instruction set. The linker keeps any one copy of an inline
/// function, so a copy made here could reach a CPU that cannot run it. `step_pack` therefore
/// inlines all that it uses but the functions in `track_lanes.cpp`, and a test looks for copies.

#include "transport/pack_world.hpp"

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

HOST_DEVICE BasicFreeMove<Pack> move_all_freely(TrackLanes const& lanes,
                                                BasicTrack<Pack> const& track, Pack length) {
  if (lanes.world.has_local_field()) {
    PerLane<FreeMove> each{};
    lanes.find_free_moves(length.lanes().data(), each.data());
    return {{collect_vectors([&](int lane) { return each[lane].end.displacement; }),
             collect_vectors([&](int lane) { return each[lane].end.direction; })},
            Pack::collect([&](int lane) { return each[lane].sagitta; }),
            Pack::collect([&](int lane) { return each[lane].whole ? 1.0 : 0.0; }) == 1};
  }
  if (lanes.world.field.strength == 0) return move_straight(track.direction, length);
  BasicHelix<Pack> const helix(field_in(lanes), signed_momentum(track));
  return move_freely(helix, track.direction, length);
}

__attribute__((flatten)) void step_pack(TrackLanes& lanes, Action action) {
  static_assert(Pack::width <= TrackLanes::most);
  EXPECT(lanes.count > 0 && lanes.count <= Pack::width);
  if (lanes.count < Pack::width) lanes.fill_idle(Pack::width);
  BasicWorld<Pack> const world{lanes.world};
  BasicTrack<Pack> track(lanes);
  BasicChargedStep<Pack> step(world, BasicSite<Pack>{lanes}, track);

  lanes.navigated = lanes.taken();
  Pack end_clearance = 0;
  if (action == Action::charged_interior) {
    auto const [end, sagitta, whole] = move_all_freely(lanes, track, step.advance());
    Vec3<Pack> const position = track.position + end.displacement;
    end_clearance = step.end_clearance(position, whole);
    auto const moved = whole && step.is_clear(end_clearance, sagitta);
    track.position = select(moved, position, track.position);
    track.direction = select(moved, end.direction, track.direction);
    lanes.navigated &= ~moved.bits();
  }

  Pack::Mask early = false;
  if (lanes.navigated != 0) {
    track.store_rays(lanes);
    PerLane<double> reached = step.advance().lanes();
    unsigned const hits = lanes.navigate(reached.data(), step.clearance().lanes().data());
    track.load_rays(lanes);
    Pack const length = Pack::collect([&](int lane) { return reached[lane]; });
    auto const hit = Pack::Mask::from_bits(hits);
    auto const within = Pack::Mask::from_bits(lanes.navigated & ~hits);
    end_clearance = select(within, step.end_clearance(track.position, within),
                           select(hit, Pack(0), end_clearance));
    early = hit || (within && !(length >= step.advance()));
    if (any(early)) step.cut_short(length, early);
  }
  lanes.progress = (step.path() > least_progress && (!early || step.uses_range())).bits();

  auto const losses = step.slow_down(track, end_clearance).lanes();
  auto const actions = step.next_action(track).lanes();
  track.store(lanes);
  lanes.stopped = (track.energy == 0).bits();
  for (int lane = 0; lane < Pack::width; ++lane) {
    lanes.losses[lane] = losses[lane];
    lanes.next[lane] = static_cast<Action>(actions[lane]);
  }
}

}  // namespace

#ifdef SHOWERBENCH_STEP_WITH_AVX512
constinit PackStepper const avx512_stepper{simd::name, Pack::width, step_pack};
#else
constinit PackStepper const baseline_stepper{simd::name, Pack::width, step_pack};
#endif

}  // namespace shower
