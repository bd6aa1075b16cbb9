#pragma once

#include <algorithm>
#include <cstdint>

#include "geometry/navigation/navigator_choice.hpp"

namespace shower {

/// The optional parts of a track, a bit for each.
using Columns = unsigned;
inline constexpr Columns event_column = 1;
inline constexpr Columns weight_column = 2;
inline constexpr Columns time_column = 4;
inline constexpr Columns lineage_column = 8;
inline constexpr Columns turn_column = 16;
inline constexpr Columns row_column = 32;
inline constexpr Columns all_columns = 63;

/// Which scorers there is code for besides the sums, a bit for each family.
using Scoring = unsigned;
inline constexpr Scoring dose_scoring = 1;
inline constexpr Scoring deposit_scoring = 2;                ///< The hits' deposits alone.
inline constexpr Scoring hit_scoring = deposit_scoring | 4;  ///< Each adds to one hit for a step.
inline constexpr Scoring other_scoring = 8;
inline constexpr Scoring all_scoring = 15;
/// Each step is recorded for another program, in place of the sums and of all scorers.
inline constexpr Scoring step_recording = 16;

/// What a run needs, or what some compiled code serves. It is the only switch by which transport is
/// specialised: a backend compiles a few sets, and takes the first that covers the run. What is
/// cheap to test while running, such as a further process, is not here.
struct Features {
  Repertoire solids = Repertoire::aligned_boxes;
  bool local_field = false;  ///< One that is not the same everywhere.
  bool voxels = false;
  Scoring scoring = 0;
  Columns columns = 0;

  constexpr bool operator==(Features const&) const = default;

  /// The least that covers both.
  constexpr Features operator|(Features const& other) const {
    return {std::max(solids, other.solids), local_field || other.local_field,
            voxels || other.voxels, scoring | other.scoring, columns | other.columns};
  }

  [[nodiscard]] constexpr bool covers(Features const& needed) const {
    return (*this | needed) == *this;
  }
};

inline constexpr Features all_features{Repertoire::surfaces, true, true, all_scoring, all_columns};
/// In double precision only.
inline constexpr Features step_output{.scoring = step_recording,
                                      .columns = event_column | row_column};

}  // namespace shower
