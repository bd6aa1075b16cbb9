#pragma once

#include "field/fence.hpp"
#include "transport/actions/motion.hpp"

/// Tells a track that spirals on its way somewhere from one that would circle for ever.
///
/// In a field that is the same everywhere, a track's pitch shows which it is. In any other, one may
/// be mirrored, drift, or follow a closed line. So there a track that has stalled is *watched*, for
/// as long as it keeps breaking through a `Fence`.
namespace shower {

template<bool Local, class Real>
HOST_DEVICE bool field_varies(BasicWorld<Real> const& world) {
  return Local && world.features.local_field;
}

/// Whether a move has brought a track nearer to the world's edge for good: along a straight line,
/// or along a field that is the same everywhere.
template<bool Local, class Real>
HOST_DEVICE bool heads_out(BasicWorld<Real> const& world, BasicTrack<Real> const& track,
                           BasicMove<Real> const& move) {
  if (field_varies<Local>(world)) return false;
  Real pitch = 1;
  if (world.field.strength != 0) {
    pitch = dot(track.direction, field_in(world, site_of(world, track).volume, track).axis);
  }
  return math::abs(pitch) * move.length > Real(least_progress) * static_cast<Real>(move.chords);
}

/// The chords of a spiral in vacuum can settle into a cycle, and then miss for ever a surface that
/// it grazes on every turn. So the `stalls` of a track that `heads_out` count up to this, and every
/// other step then ends at a random place.
inline constexpr int stalls_to_dither = 24001;

HOST_DEVICE int stalls_after_coasting(int stalls, int chords) {
  return stalls == stalls_to_dither ? stalls - 1
                                    : math::min(stalls + chords, int{stalls_to_dither});
}

/// The longest move of a step in vacuum.
template<bool Local, class Real>
HOST_DEVICE Real coasting_limit(BasicWorld<Real> const& world, BasicTrack<Real>& track) {
  if (track.stalls != stalls_to_dither || field_varies<Local>(world) || world.field.strength == 0)
    return Real(1e30);
  auto const turns = to_uniform<Real>(static_cast<std::uint32_t>(rng_of(world, track).branch()));
  return turns * Real(2 * pi<>) * momentum<Real>(track.energy) / world.field.strength;
}

/// Whether a track that `heads_out` has passed all that it could meet, on a spiral so flat that its
/// way to the world's edge would hold a GPU for up to a second.
template<class Real>
HOST_DEVICE bool creeps_away(BasicWorld<Real> const& world, BasicTrack<Real> const& track) {
  Real const pitch = dot(track.direction, world.field.axis);
  if (track.placement != world.geometry.world || math::abs(pitch) > Real(1e-4)) return false;
  double const height = dot(track.position, vec3_cast<double>(world.field.axis));
  return pitch > 0 ? height > world.contents.high : height < world.contents.low;
}

template<class Real>
HOST_DEVICE bool is_watched(BasicTrack<Real> const& track) {
  return track.stalls >= max_stalls;
}

/// What is remembered of a watched track. A track has no room to spare, so between steps the fence
/// takes the place of its scattering limits, which each step then makes anew, and the two ages take
/// that of its `stalls`.
class Watch {
 public:
  /// Takes the watch out of a track. For one that is not watched, it is yet to start.
  template<class Real>
  HOST_DEVICE static Watch take_from(BasicTrack<Real>& track) {
    Watch watch;
    if (!is_watched(track)) return watch;
    watch.fence_ = {track.limits.cap, track.limits.least};
    watch.age_ = (track.stalls - max_stalls) / ages;
    watch.age_at_breach_ = (track.stalls - max_stalls) % ages;
    track.limits = {};
    return watch;
  }

  /// Notes a move of so many chords, and puts the watch back. Returns false for a trapped track.
  template<class Real>
  HOST_DEVICE bool follow(BasicWorld<Real> const& world, BasicTrack<Real>& track, int chords) {
    double const total = Fence::first_chords * math::exp(age_ * growth);
    Rng rng = rng_of(world, track);
    if (uniform4<double>(rng).a * growth * total < chords) ++age_;
    if (fence_.widen_to(pose_of(world.geometry, widened(track)).point_out(track.position))) {
      age_at_breach_ = age_;
    }
    if (age_ == ages ||
        fence_.has_trapped(total, Fence::first_chords * math::exp(age_at_breach_ * growth))) {
      return false;
    }
    track.limits = {fence_.low, fence_.high};
    track.stalls = static_cast<std::uint16_t>(max_stalls + age_ * ages + age_at_breach_);
    return true;
  }

 private:
  /// An age is the logarithm of a number of chords, in units of `growth`. It rises by chance, as
  /// often as it should on average (Morris, 1978).
  static constexpr double growth = 1.0 / 15;
  static constexpr int ages = 180;
  static_assert(max_stalls + ages * ages <= 1 << 16);

  Fence fence_;
  int age_ = 0;
  int age_at_breach_ = 0;
};

}  // namespace shower
