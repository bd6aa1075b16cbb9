#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/model.hpp"
#include "transport/scoring/tally.hpp"

namespace shower {

/// What transport says of each charged step, and of each deposit on the spot. A photon's flight is
/// none, since it does not stop at boundaries. What no scorer reads is never computed. Points are
/// in the frame of the volume.
template<class AnyTrack, class Region, class Real>
struct Step {
  AnyTrack const& track;  ///< After the step's loss, and before it crosses a boundary.
  std::uint32_t tally;    ///< The volume's index, or after those a phantom's label.
  Region const& volume;
  Real loss;
  /// The process that follows or, on the spot, that deposits. Or else `charged_boundary` on a
  /// boundary, `none` if the track has ended, and `charged_interior` otherwise.
  Action ended_by;
  Real length = 0;  ///< The true path.
  Vec3d start = track.position;
  Vec3d end = start;
  bool moved = false;        ///< False on the spot. There an electron's `length` is its range.
  Real clearance = 0;        ///< No boundary is nearer to `start`.
  std::uint64_t stream = 0;  ///< Bits that differ from move to move, and not from device to device.
  double duration = 0;       ///< With `time_column`.
};

struct ScorerRow {
  /// If not empty: the name by which the input's `scores` asks for it, and its key in the result.
  std::string_view name{};
  std::string_view meaning{};  ///< With its unit.
  Columns columns = 0;         ///< Those that it reads of a track.
  /// Amounts are rounded to these. A group's sum must stay under 2^63 of them for 2^31 MeV of beam.
  double quanta_per_unit = quanta_per_mev;
  Scoring family = other_scoring;
  bool reads_path = true;  ///< False if it needs no length and no point of a step.

  [[nodiscard]] constexpr Features needs() const { return {.scoring = family, .columns = columns}; }
};

/// A name for each `Step::tally`: that of its volume.
inline std::vector<std::string> volume_bins(model::Detector const& detector) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < detector.tally_count(); ++i) {
    names.push_back(
        detector.volumes[i < detector.volumes.size() ? i : detector.phantom->volume].name);
  }
  return names;
}

}  // namespace shower
