#pragma once

#include <vector>

#include "geometry/model.hpp"

namespace shower {

/// Gives voxels whose density is far from their material's the label of a copy of it that is near,
/// and adds those copies. Transport scales a material's tables by a voxel's density, but the
/// density effect does not scale: a factor of 4 changes a fast electron's loss per gram by 6%.
void relabel_by_density(model::Voxels& voxels, std::vector<Material>& materials);

}  // namespace shower
