#pragma once

#include <functional>
#include <map>
#include <vector>

#include "geometry/model.hpp"
#include "geometry/voxels/voxel_grid.hpp"

namespace shower {

struct CellMasses {
  std::vector<float> grams;
  /// The relative standard errors of the cells that were weighed by rays.
  std::map<std::size_t, double> errors;
};

struct Weighing {
  int threads = 1;
  /// Once it returns true, the cells that take long are weighed roughly.
  std::function<bool()> is_hurried{};
};

/// The matter in each cell of a grid in the frame of the volume `root`, which is all that counts.
/// It is exact where faces are flat, and otherwise within 1%; a warning tells of cells too
/// intricate for that. Cells that are not `wanted` may be given 0.
CellMasses cell_masses(model::Detector const& detector, std::size_t root, VoxelGrid const& grid,
                       std::vector<bool> const& wanted, Weighing const& weighing);

/// The grams in one copy of the phantom's box, by tally (see `Detector::tally_count`).
std::vector<double> masses_in_phantom(model::Detector const& detector);

}  // namespace shower
