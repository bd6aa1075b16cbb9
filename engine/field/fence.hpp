#pragma once

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

/// A track is suspected of circling after this many chords and crossings without progress.
inline constexpr int max_stalls = 30000;
/// A shorter step, or advance for each chord, is no progress.
inline constexpr double least_progress = 10 * units::nm;

/// Two parallel planes, between which a track has stayed. One that is on its way somewhere keeps
/// breaking through them, and one that a field has trapped does not.
struct Fence {
  /// A count of chords starts from this, which gives a track time for its first turns.
  static constexpr double first_chords = 4096;

  float low = 1e30F;
  float high = -1e30F;

  /// Returns whether a point of the world lay outside. The fence then moves a little past it, so
  /// that a track which only returns to its turning points makes no further breach.
  HOST_DEVICE bool widen_to(Vec3d point) {
    // No axis or diagonal, along which a field is likely to lie, is parallel to the planes.
    auto const height = static_cast<float>(dot(point, Vec3d{0.27, 0.46, 0.85}));
    if (height >= low && height <= high) return false;
    float const margin = math::max(high - low, 0.0F) / 64;
    if (height < low) low = height - margin;
    if (height > high) high = height + margin;
    return true;
  }

  /// A track that is mirrored once needs as long again to come back, and gets seven times that.
  [[nodiscard]] HOST_DEVICE bool has_trapped(double chords, double chords_at_breach) const {
    return chords > 8 * chords_at_breach ||
           (chords > 2 * first_chords && high - low < least_progress * (chords - first_chords));
  }
};

}  // namespace shower
