#pragma once

#include "transport/track.hpp"

namespace shower {

/// A track as it begins, or as a step leaves it. As in Geant4, a step takes in the interaction at
/// its end, and a photon's stops at each boundary. Its links lead to the same rows on every device,
/// though the rows' order differs.
struct alignas(16) TrackRow {
  enum Kind : std::uint8_t { primary, secondary, step };

  Vec3d position;  ///< Like the direction, in the frame of the volume in which the step began.
  double energy;  ///< 0 if the track has ended, or is a positron that has its annihilation to come.
  double loss;
  std::uint64_t ancestors;  ///< With `placement`: where the track is now.
  Vec3<float> direction;
  float extent;             ///< Its length; for a step at rest, the seconds that it lasts.
  std::uint32_t placement;  ///< `no_index` outside the world.
  /// The row of the track's next step, or `no_index`; or a `StepRecord`'s mark of one put off.
  std::uint32_t next;
  /// How many rows further on a step has its last secondary, or a secondary the one before it. 0 if
  /// there is none.
  std::int32_t branch;
  Kind kind;
  Particle particle;
  Action ended_by;  ///< A process; `charged_boundary` on a boundary, for any particle; or a move.
  bool is_at_rest;

  [[nodiscard]] double length() const { return is_at_rest ? 0 : extent; }
  [[nodiscard]] double wait() const { return is_at_rest ? extent : 0; }

  /// The row that `branch` leads to, or null.
  [[nodiscard]] TrackRow const* next_secondary() const {
    return branch != 0 ? this + branch : nullptr;
  }
};

static_assert(sizeof(TrackRow) == 80);

}  // namespace shower
