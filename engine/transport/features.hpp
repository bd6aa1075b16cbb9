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
inline constexpr Columns all_columns = 15;

/// Which scorers there is code for. Each level includes those before it.
enum class Scoring : std::uint8_t { sums, hits_and_dose, all };

/// What a run needs, or what some compiled code serves. It is the only switch by which transport is
/// specialised: a backend compiles a few sets, and takes the first that covers the run. What is
/// cheap to test while running, such as a further process, is not here.
struct Features {
  Repertoire solids = Repertoire::aligned_boxes;
  bool local_field = false;  ///< One that is not the same everywhere.
  bool voxels = false;
  Scoring scoring = Scoring::sums;
  Columns columns = 0;

  constexpr bool operator==(Features const&) const = default;

  /// The least that covers both.
  constexpr Features operator|(Features const& other) const {
    return {std::max(solids, other.solids), local_field || other.local_field,
            voxels || other.voxels, std::max(scoring, other.scoring), columns | other.columns};
  }

  [[nodiscard]] constexpr bool covers(Features const& needed) const {
    return (*this | needed) == *this;
  }
};

inline constexpr Features all_features{Repertoire::surfaces, true, true, Scoring::all, all_columns};

}  // namespace shower
