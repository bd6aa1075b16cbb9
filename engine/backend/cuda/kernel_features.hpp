#pragma once

#include <array>

#include "transport/features.hpp"

namespace shower::cuda {

inline constexpr Features usual_output{
    .voxels = true, .scoring = Scoring::hits_and_dose, .columns = event_column | weight_column};
inline constexpr Features any_output{
    .local_field = true, .voxels = true, .scoring = Scoring::all, .columns = all_columns};

/// There is a set of kernels for each, in each precision. A run gets the first that covers it,
/// which has the least code and needs the fewest registers. `sources.cmake` counts them.
inline constexpr std::array kernel_features = {
    Features{Repertoire::aligned_boxes},
#ifndef SHOWER_FEW_KERNELS
    Features{Repertoire::aligned_boxes} | usual_output,
    Features{Repertoire::simple_solids},
    Features{Repertoire::all_solids},
    Features{Repertoire::all_solids, true} | usual_output,
#endif
    Features{Repertoire::all_solids} | any_output,
#ifndef SHOWER_FEW_KERNELS
    Features{Repertoire::surfaces, true} | usual_output,
#endif
    Features{Repertoire::surfaces} | any_output};

}  // namespace shower::cuda
