#pragma once

#include <array>
#include <bit>
#include <span>
#include <string_view>
#include <vector>

#include "transport/actions/step_driver.hpp"

/// The half of a pack's charged step that takes one lane at a time. It is the same for every
/// instruction set. A set of lanes is an `unsigned` with a bit for each.
namespace shower {

template<class Visit>
HOST_DEVICE void for_each_lane(unsigned lanes, Visit const& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

/// The tracks that take a step together, where they are, and what became of them.
struct TrackLanes {
  static constexpr int most = 16;
  template<class T>
  using Each = std::array<T, most>;

  explicit TrackLanes(World const& their_world) : world(their_world) {}

  void clear() {
    count = 0;
    convex = turned = empty_boxes = divided = 0;
  }

  /// Gives the track a lane, unless it has no step in matter to take, or is watched.
  HOST_DEVICE bool add(Track& track) {
    EXPECT(count < most);
    VoxelSite<double> const site = site_for<true>(world, track);
    if (site.medium.vacuum || track.energy <= tracking_cut || is_watched(track)) return false;
    set(count++, track, site);
    return true;
  }

  /// The lanes that have a track.
  [[nodiscard]] HOST_DEVICE unsigned taken() const { return (1U << count) - 1; }

  /// Idle lanes step a copy of the first track, which keeps them within the tables.
  void fill_idle(int width);

  /// The axis of the uniform field, in the frame of each lane's volume.
  void find_field_axes(std::span<Vec3d> axes) const;
  /// Replaces `safeties` in some lanes by the navigator's. `points` has an array for each axis.
  void find_safeties(unsigned lanes, Vec3<double const*> points, double const* enough,
                     double* safeties) const;
  void find_sights(unsigned lanes, double const* limits, Sight<double>* sights) const;
  void find_free_moves(double const* advances, FreeMove* free_moves) const;
  /// Moves the `navigated` tracks, and sets `advances` to how far they came. Returns those that
  /// hit.
  unsigned navigate(double* advances, double const* safeties);

  /// Reports a lane's step, and takes its track across the boundary that it has hit. `track` is
  /// the lane's own, with its columns, or that rounded to single precision.
  template<class Sink, class Real>
  HOST_DEVICE Action finish(int lane, BasicWorld<Real> const& own_world,
                            TrackFor<Sink, Real>& track, Sink& sink) const {
    if ((navigated >> lane & 1) != 0) return finish_navigated(lane, own_world, track, sink);
    return finish_as<false>(lane, own_world, track, sink);
  }

  World const& world;
  /// Whether the run reads more of a step than its loss.
  bool const records_all =
      world.keeps(time_column | row_column) ||
      world.scorers.count([](ScorerRow const& row) { return row.reads_path; }) > 0;
  int count = 0;
  Each<Track*> tracks{};
  Each<std::uint32_t> indices{};
  Each<Volume const*> volumes{};
  Each<MediumTables const*> media{};
  Each<LeptonMedium const*> leptons{};
  Each<VoxelContent> contents{};
  unsigned divided = 0;  ///< Those among voxels.
  unsigned convex = 0;
  unsigned turned = 0;
  unsigned empty_boxes = 0;

  // What a step sets.
  Each<double> losses{};
  Each<Action> next{};
  unsigned navigated = 0;
  unsigned progress = 0;
  // And with `records_all`.
  Each<double> lengths{};
  Each<double> clearances{};
  Vec3<Each<double>> starts{};
  Vec3<Each<double>> ends{};
  Each<std::uint64_t> streams{};

 private:
  template<bool Navigated, class Sink, class Real>
  HOST_DEVICE Action finish_as(int lane, BasicWorld<Real> const& own_world,
                               TrackFor<Sink, Real>& track, Sink& sink) const {
    Stride<Real> stride{true, Navigated, (progress >> lane & 1) != 0, next[lane],
                        static_cast<Real>(losses[lane])};
    if (Sink::features.columns != 0 && records_all) {
      stride.length = static_cast<Real>(lengths[lane]);
      stride.clearance = static_cast<Real>(clearances[lane]);
      stride.start = {starts.x[lane], starts.y[lane], starts.z[lane]};
      stride.end = {ends.x[lane], ends.y[lane], ends.z[lane]};
      stride.stream = streams[lane];
    }
    Move const& move = moves_[lane];
    if constexpr (Single<Real>) {
      BasicMove<Real> const rounded{static_cast<Real>(move.length), move.boundary, move.hit,
                                    move.chords};
      return end_step(own_world, track, indices[lane], site(lane).volume, stride, rounded, sink);
    } else {
      return end_step(own_world, track, indices[lane], site(lane).volume, stride, move, sink);
    }
  }

  /// Out of line, so that the loop over the other lanes stays small.
  template<class Sink, class Real>
  __attribute__((noinline)) Action finish_navigated(int lane, BasicWorld<Real> const& own_world,
                                                    TrackFor<Sink, Real>& track, Sink& sink) const {
    return finish_as<true>(lane, own_world, track, sink);
  }

  [[nodiscard]] HOST_DEVICE VoxelSite<double> site(int lane) const {
    return {indices[lane],
            {*volumes[lane], world.phantom.voxels, contents[lane], (divided >> lane & 1) != 0,
             (convex >> lane & 1) != 0},
            *media[lane]};
  }

  HOST_DEVICE void set(int lane, Track& track, VoxelSite<double> const& site) {
    Volume const& volume = site.volume.whole;
    tracks[lane] = &track;
    indices[lane] = site.index;
    volumes[lane] = &volume;
    contents[lane] = site.volume.content;
    divided |= (site.volume.divided ? 1U : 0U) << lane;
    media[lane] = &site.medium;
    leptons[lane] = &site.medium.leptons[static_cast<int>(track.particle)];
    unsigned const is_convex = site.volume.convex ? 1 : 0;
    convex |= is_convex << lane;
    turned |= (volume.turned ? 1U : 0U) << lane;
    empty_boxes |= (volume.solid.kind == SolidKind::box ? is_convex : 0) << lane;
  }

  Each<Move> moves_{};
  Track spare_{};
};

/// The other half, in one instruction set.
struct PackStepper {
  std::string_view name;
  int width;
  /// Performs one of the two charged actions, up to `TrackLanes::finish`. A track that
  /// `charged_interior` cannot move has `charged_boundary` at once.
  void (*step)(TrackLanes& lanes, Action action);
};

extern PackStepper const baseline_stepper;  ///< For the instruction set of the whole build.
extern PackStepper const avx512_stepper;    ///< Only in a build for x86-64.

/// No packs: each track steps alone and in its own precision, as on a GPU.
inline constexpr PackStepper no_stepper{"none", 0, nullptr};

/// Those that this CPU can run, the fastest first.
std::vector<PackStepper> usable_steppers();

}  // namespace shower
