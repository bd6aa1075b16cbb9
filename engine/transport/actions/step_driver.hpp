#pragma once

#include "core/lanes.hpp"
#include "transport/actions/hinged_step.hpp"
#include "transport/actions/urban_step.hpp"
#include "transport/scoring/report.hpp"

/// A charged step from its plan to its report, for one track or a pack, in either precision.
namespace shower {

template<PhysicsList List, class Real, class Where>
using StepFor = std::conditional_t<List == PhysicsList::precise, HingedStep<Real, Where>,
                                   UrbanStep<Real, Where>>;

/// What a step did.
template<class Real>
struct Stride {
  using Mask = MaskFor<Real>;

  Mask taken = false;
  Mask navigated = false;
  Mask progress = false;  ///< Towards the end of the track's range.
  WholeFor<Real, Action> next = Action::charged_boundary;
  // As in `Step`.
  Real loss = 0;
  Real length = 0;
  Real clearance = 0;
  Vec3<DoubleFor<Real>> start{};
  Vec3<DoubleFor<Real>> end{};
  WholeFor<Real, std::uint64_t> stream = 0;
};

/// How far the navigator let some lanes go.
template<class Real>
struct Reach {
  Real length;
  MaskFor<Real> navigated;
  MaskFor<Real> hit;
};

/// Takes a planned step, up to a crossing. If the `mover` `tries_freely`, a track whose safeties
/// show that it meets no boundary needs no navigator. The others are moved only if it `navigates`.
template<class Plan, class Real, class Mover>
HOST_DEVICE Stride<Real> take_step(Plan& step, BasicTrack<Real>& track, Mover& mover) {
  using Mask = MaskFor<Real>;
  Stride<Real> stride;
  stride.start = track.position;
  Mask is_free = false;
  Real end_clearance = 0;
  if (mover.tries_freely()) {
    auto const [end, sagitta, whole] = mover.move_freely(track, step.advance());
    if (any(whole)) {
      auto const position = track.position + vec3_cast<DoubleFor<Real>>(end.displacement);
      end_clearance = step.end_clearance(position, whole);
      is_free = whole && step.is_clear(end_clearance, sagitta);
      track.position = select(is_free, position, track.position);
      track.direction = select(is_free, end.direction, track.direction);
    }
    mover.rejoin();
  }
  Mask early = false;
  if (!all(is_free)) {
    if constexpr (!Mover::navigates) {
      return stride;
    } else {
      auto const [length, navigated, hit] =
          mover.navigate(track, step.advance(), step.clearance(), !is_free);
      stride.navigated = navigated;
      if (mover.in_vacuum()) {
        return {true,   true, false,        Action::charged_boundary, 0,
                length, 0,    stride.start, track.position,           0};
      }
      Mask const within = navigated && !hit;
      end_clearance = select(within, step.end_clearance(track.position, within && step.shifts()),
                             select(hit, Real(0), end_clearance));
      early = hit || (within && !(length >= step.advance()));
      if (any(early)) step.cut_short(length, early);
    }
  }
  stride.taken = true;
  stride.progress = step.path() > Real(least_progress) && (!early || step.uses_range());
  stride.length = step.path();
  stride.clearance = step.clearance();
  stride.end = track.position;
  stride.stream = step.stream();
  stride.loss = step.slow_down(track, end_clearance);
  stride.next = step.next_action(track);
  return stride;
}

/// Takes a track that stands on `boundary` across. Returns false if it has left the world.
template<class Sink, class Real>
HOST_DEVICE bool enter_next(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track,
                            Boundary const& boundary, Sink& sink) {
  if constexpr (Sink::features.voxels) {
    if (cross_voxels(world.geometry, track.position, boundary)) return true;
  }
  Location next = widened(track);
  bool overlap = false;
  if (!cross(world.geometry, next, boundary, overlap)) return false;
  if (overlap) sink.add(track.group, overlaps_cell, 1);
  if (next.placement == track.placement && next.ancestors == track.ancestors) {
    sink.count(Counter::recoveries);
  }
  if constexpr (has_crossings<Sink>) {
    if (is_on<Crossings>(world)) Crossings::cross(world, track, next, boundary.normal, sink);
  }
  set_location<Real>(track, next);
  return true;
}

/// Reports a step, takes the track across the boundary that its `move` has hit, if any, and gives
/// up on one that is stuck or trapped. `move` counts only if the step was navigated.
template<class Sink, class Real, class Region>
HOST_DEVICE Action end_step(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track,
                            std::uint32_t tally, Region const& volume, Stride<Real> const& stride,
                            BasicMove<Real> const& move, Sink& sink, Watch watch = {}) {
  constexpr bool local = Sink::features.local_field;
  sink.count(Counter::charged_steps);
  double duration = 0;
  if constexpr (has_column<Sink, time_column>) {
    // As in Geant4, at the speed of the step's start.
    if (world.keeps(time_column)) {
      double const energy = static_cast<double>(track.energy) + stride.loss;
      duration = stride.length / (light_speed * math::sqrt(beta_squared(energy)));
      track.time += duration;
    }
  }
  bool const crosses = stride.navigated && move.hit && track.energy != 0;
  if constexpr (has_crossings<Sink>) {
    if (!crosses || stride.length > Real(longest_return)) track.faces_back = 0;
  }
  Action next = crosses ? Action::charged_boundary : stride.next;
  Action const ended_by =
      !crosses && next == Action::charged_boundary ? Action::charged_interior : next;
  report(world,
         Step<TrackFor<Sink, Real>, Region, Real>{track, tally, volume, stride.loss, ended_by,
                                                  stride.length, stride.start, stride.end, true,
                                                  stride.clearance, stride.stream, duration},
         sink);
  if constexpr (records_steps<Sink>) {
    add_row(track, sink, TrackRow::step, ended_by, stride.loss, stride.length);
  }
  if (!stride.navigated || track.energy == 0) {
    if (stride.progress && !stride.navigated) track.stalls = 0;
    return next;
  }
  bool const progress = stride.progress || heads_out<local>(world, track, move);
  if (crosses) {
    if (!enter_next(world, track, move.boundary, sink)) return escape(world, track, sink);
    if (is_handed_back(world, track, sink)) return Action::none;
    track.limits.cap = 0;
    // A hinged step first looks ahead, which takes the navigator.
    if (world.physics.list == PhysicsList::basic) {
      auto const site = site_for<Sink::features.voxels>(world, track);
      if (site.volume.convex && !site.medium.vacuum) next = Action::charged_interior;
    }
  } else if (progress && !stride.progress) {
    track.stalls = static_cast<std::uint16_t>(stalls_after_coasting(track.stalls, move.chords));
    return creeps_away(world, track) ? escape(world, track, sink) : next;
  }
  int const stalls = progress ? 0 : track.stalls + move.chords;
  if (stalls < max_stalls) {
    track.stalls = static_cast<std::uint16_t>(stalls);
    return next;
  }
  if (field_varies<local>(world) && watch.follow(world, track, move.chords)) return next;
  return abandon(world, track, sink, move.length > Real(least_progress));
}

/// Moves one track, either freely or through the navigator.
template<bool Navigates, bool Local, class Real, class Where>
struct TrackMover {
  static constexpr bool navigates = Navigates;

  BasicWorld<Real> const& world;
  Where const& site;
  FieldKind field;
  Lanes const lanes{};
  BasicMove<Real> move{};

  HOST_DEVICE static bool tries_freely() { return !Navigates; }
  [[nodiscard]] HOST_DEVICE bool in_vacuum() const { return site.medium.vacuum; }
  HOST_DEVICE void rejoin() const { lanes.rejoin(); }

  [[nodiscard]] HOST_DEVICE BasicFreeMove<Real> move_freely(BasicTrack<Real> const& track,
                                                            Real length) const {
    return shower::move_freely<Local>(world, site, track, length);
  }

  HOST_DEVICE Reach<Real> navigate(BasicTrack<Real>& track, Real length, Real clearance,
                                   bool /*wanted*/) {
    move = shower::navigate(world, site, field, track, length, clearance);
    lanes.rejoin();
    return {move.length, true, move.hit};
  }
};

/// The two charged actions. One that does not navigate leaves to the other what it cannot move.
template<PhysicsList List, bool Navigates, class Sink, class Real>
HOST_DEVICE Action step_charged(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track,
                                Sink& sink) {
  constexpr bool local = Sink::features.local_field;
  using Where = SiteFor<Sink::features.voxels, Real>;
  Where const site = site_for<Sink::features.voxels>(world, track);
  if (!Navigates && (site.medium.vacuum || (field_varies<local>(world) && is_watched(track)))) {
    return Action::charged_boundary;
  }
  FieldKind const field = Navigates ? field_kind<local>(world, track) : FieldKind::none;
  bool const vacuum = Navigates && site.medium.vacuum;
  if (!vacuum && track.energy <= Real(tracking_cut)) return stop(world, site, track, sink);
  Watch const watch = Navigates && field_varies<local>(world) ? Watch::take_from(track) : Watch();
  using Plan = StepFor<List, Real, Where>;
  Plan step = vacuum ? Plan(world, site, track.particle, coasting_limit<local>(world, track))
                     : Plan(world, site, track, Navigates);
  if (step.needs_navigator()) return Action::charged_boundary;
  TrackMover<Navigates, local, Real, Where> mover{world, site, field};
  Stride<Real> const stride = take_step(step, track, mover);
  if (!stride.taken) return Action::charged_boundary;
  return end_step(world, track, site.index, site.volume, stride, mover.move, sink, watch);
}

}  // namespace shower
