#pragma once

#include <array>
#include <bit>
#include <span>
#include <string_view>
#include <vector>

#include "transport/charged_step.hpp"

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
    convex = turned = empty_boxes = 0;
  }

  /// Gives the track a lane, unless it has no step in matter to take, or is watched.
  HOST_DEVICE bool add(Track& track) {
    EXPECT(count < most);
    Site const site = site_of(world, track);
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
  void find_free_moves(double const* lengths, FreeMove* free_moves) const;
  /// Moves the `navigated` tracks, and sets `lengths` to how far they came. Returns those that hit.
  unsigned navigate(double* lengths, double const* clearances);

  /// Tallies the step, and takes the tracks across the boundaries that they have hit.
  template<class Sink>
  void finish(Sink& sink) {
    static_assert(!DosimetrySink<Sink> && !MeasuringSink<Sink>);
    sink.count(Counter::charged_steps, count);
    for (int lane = 0; lane < count; ++lane) {
      deposit(sink, *tracks[lane], indices[lane], losses[lane]);
      if (((progress & ~navigated) >> lane & 1) != 0) tracks[lane]->stalls = 0;
    }
    for_each_lane(navigated & ~stopped, [&](int lane) {
      next[lane] = end_move(world, *tracks[lane], moves_[lane], (progress >> lane & 1) != 0,
                            next[lane], sink);
    });
  }

  World const& world;
  int count = 0;
  Each<Track*> tracks{};
  Each<std::uint32_t> indices{};
  Each<Volume const*> volumes{};
  Each<MediumTables const*> media{};
  Each<LeptonMedium const*> leptons{};
  unsigned convex = 0;
  unsigned turned = 0;
  unsigned empty_boxes = 0;

  // What a step sets.
  Each<double> losses{};
  Each<Action> next{};
  unsigned navigated = 0;
  unsigned progress = 0;
  unsigned stopped = 0;

 private:
  [[nodiscard]] HOST_DEVICE Site site(int lane) const {
    return {indices[lane], *volumes[lane], *media[lane]};
  }

  HOST_DEVICE void set(int lane, Track& track, Site const& site) {
    tracks[lane] = &track;
    indices[lane] = site.index;
    volumes[lane] = &site.volume;
    media[lane] = &site.medium;
    leptons[lane] = &site.medium.leptons[static_cast<int>(track.particle)];
    unsigned const is_convex = site.volume.convex ? 1 : 0;
    convex |= is_convex << lane;
    turned |= (site.volume.turned ? 1U : 0U) << lane;
    empty_boxes |= (site.volume.solid.kind == SolidKind::box ? is_convex : 0) << lane;
  }

  Each<Move> moves_{};
  Track spare_{};
};

/// The other half, in one instruction set.
struct PackStepper {
  std::string_view name;
  int width;
  /// Performs one of the two charged actions, up to `TrackLanes::finish`. Each track ends as after
  /// `step_in_interior`, followed by `step_to_boundary` if that could not move it.
  void (*step)(TrackLanes& lanes, Action action);
};

extern PackStepper const baseline_stepper;  ///< For the instruction set of the whole build.
extern PackStepper const avx512_stepper;    ///< Only in a build for x86-64.

/// Those that this CPU can run, the fastest first.
std::vector<PackStepper> usable_steppers();

}  // namespace shower
