#pragma once

#include "geometry/solids/solids.hpp"

/// A grid over a bounding volume hierarchy. Each cell has the small tree that is left when all that
/// is far from the cell is pruned, so a search about a point need not begin at the root.
namespace shower {

/// Links into the hierarchy's nodes, or `no_index` for nothing.
struct alignas(8) GridCell {
  std::uint32_t within;  ///< The items whose boxes reach into the cell.
  std::uint32_t near;    ///< Those whose boxes come within the grid's margin of it.
};

/// The outermost cells reach to infinity.
struct alignas(16) BvhGrid {
  Vec3<float> low;
  float margin;
  Vec3<float> per_length;  ///< Cells.
  std::uint32_t first;     ///< Of its cells, in which x runs fastest.
  Vec3<int> counts;

  [[nodiscard]] HOST_DEVICE std::uint32_t cell(Vec3d point) const {
    Vec3<float> const from_low = vec3_cast<float>(point) - low;
    int index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      float const place = math::clamp(from_low[axis] * per_length[axis], 0.0F, 0x1p30F);
      index = index * counts[axis] + math::min(static_cast<int>(place), counts[axis] - 1);
    }
    return first + static_cast<std::uint32_t>(index);
  }
};

}  // namespace shower
