#pragma once

#include <vector>

#include "geometry/model.hpp"
#include "geometry/voxel_grid.hpp"

namespace shower {

/// The grams of matter in each cell of a grid in the frame of the volume `root`, which is all that
/// counts. They are exact where faces are flat, and otherwise within 1%; a warning tells of cells
/// too crowded for that. Cells that are not `wanted` may be given 0.
std::vector<float> cell_masses(model::Detector const& detector, std::size_t root,
                               VoxelGrid const& grid, std::vector<bool> const& wanted, int threads);

/// The grams in one copy of the phantom's box, by tally (see `Detector::tally_count`).
std::vector<double> masses_in_phantom(model::Detector const& detector);

}  // namespace shower
