#pragma once

#include "transport/track.hpp"

namespace shower {

/// A track as it begins, or as a step leaves it. As in Geant4, a step takes in the interaction at
/// its end, and a photon's stops at each boundary.
struct alignas(16) TrackRow {
  enum Kind : std::uint8_t { primary, secondary, step };

  Vec3d position;  ///< Like the direction, in the frame of the volume in which the step began.
  double energy;  ///< 0 if the track has ended, or is a positron that has its annihilation to come.
  double loss;
  std::uint64_t ancestors;  ///< With `placement`: where the track is now.
  Vec3<float> direction;
  float length;
  std::uint32_t placement;  ///< `no_index` outside the world.
  /// The track's row before. For a secondary, the step that made it; for a primary, its index.
  std::uint32_t previous;
  float wait;  ///< At rest, in seconds.
  Kind kind;
  Particle particle;
  Action ended_by;  ///< A process; `charged_boundary` on a boundary, for any particle; or a move.
};

static_assert(sizeof(TrackRow) == 80);

}  // namespace shower
