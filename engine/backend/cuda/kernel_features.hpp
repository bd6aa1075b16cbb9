#pragma once

#include <array>

#include "core/precision.hpp"
#include "transport/features.hpp"

namespace shower::cuda {

inline constexpr Features dose_output{.voxels = true, .scoring = dose_scoring};
inline constexpr Features deposit_output{.scoring = deposit_scoring, .columns = event_column};
inline constexpr Features hit_output{.scoring = hit_scoring, .columns = event_column | time_column};
inline constexpr Features usual_output =
    dose_output | hit_output | Features{.local_field = true, .columns = weight_column};
inline constexpr Features any_output{
    .local_field = true, .voxels = true, .scoring = all_scoring, .columns = all_columns};

/// There is a set of kernels for each. A run gets the first that covers it, which has the least
/// code and needs the fewest registers. `sources.cmake` counts them.
inline constexpr std::array kernel_features = {
    Features{Repertoire::aligned_boxes},
#ifndef SHOWER_FEW_KERNELS
    Features{Repertoire::aligned_boxes} | dose_output,
    Features{Repertoire::aligned_boxes} | deposit_output,
    Features{Repertoire::aligned_boxes} | hit_output,
    Features{Repertoire::simple_solids},
    Features{Repertoire::simple_solids} | deposit_output,
    Features{Repertoire::simple_solids} | hit_output,
    Features{Repertoire::all_solids},
    Features{Repertoire::all_solids} | hit_output,
    Features{Repertoire::all_solids} | usual_output,
    Features{Repertoire::all_solids} | any_output,
    Features{Repertoire::plain_regions},
    Features{Repertoire::surfaces} | usual_output,
#endif
    Features{Repertoire::surfaces} | any_output,
#ifndef SHOWER_FEW_KERNELS
    Features{Repertoire::aligned_boxes} | step_output,
#endif
    Features{Repertoire::all_solids, true} | step_output};

/// Single precision has no sets that record steps.
template<class Real>
inline constexpr int set_count = [] {
  int count = 0;
  for (Features const& set : kernel_features)
    count += !Single<Real> || set.scoring != step_recording;
  return count;
}();

/// A build that only checks the code needs no set for boxes in both precisions.
template<class Real>
#ifdef SHOWER_FEW_KERNELS
inline constexpr int first_set = Single<Real> ? 1 : 0;
#else
inline constexpr int first_set = 0;
#endif

}  // namespace shower::cuda
