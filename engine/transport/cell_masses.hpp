#pragma once

#include <vector>

#include "geometry/model.hpp"
#include "geometry/voxel_grid.hpp"

namespace shower {

/// The grams of matter in each cell of a grid in the world's frame. They are exact along the axis
/// with the most cells, and across it the mean over a lattice of rays: 16 for each row of cells,
/// and more in a small grid.
std::vector<float> cell_masses(model::Detector const& detector, VoxelGrid const& grid, int threads);

}  // namespace shower
