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

/// The boxes of concentric layers all overlap. Their tree is built in other coordinates: those of
/// one layer, with the radius in place of x. None changes faster than a point moves, so a distance
/// to a box is still a lower bound.
struct RadialFrame {
  std::uint32_t placement = no_index;  ///< That layer's. Without one, the coordinates are plain.
  float roundness = 0;                 ///< 0 about its z axis, and 1 about its origin.

  /// Of the parts of two vectors that count towards the radius.
  template<class Real>
  [[nodiscard]] HOST_DEVICE Real dot(Vec3<Real> a, Vec3<Real> b) const {
    return math::fma(a.x, b.x, math::fma(a.y, b.y, roundness * a.z * b.z));
  }

  [[nodiscard]] HOST_DEVICE Vec3<float> place(Vec3d local) const {
    return {math::sqrt(static_cast<float>(dot(local, local))), static_cast<float>(local.y),
            static_cast<float>(local.z)};
  }
};

/// The outermost cells reach to infinity.
struct alignas(16) BvhGrid {
  Vec3<float> low;
  float margin;
  Vec3<float> per_length;  ///< Cells.
  std::uint32_t first;     ///< Of its cells, in which x runs fastest.
  Vec3<int> counts;
  std::uint32_t root;  ///< Of the whole tree.
  RadialFrame frame{};

  [[nodiscard]] HOST_DEVICE std::uint32_t cell(Vec3<float> place) const {
    Vec3<float> const from_low = place - low;
    int index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      float const cells = math::clamp(from_low[axis] * per_length[axis], 0.0F, 0x1p30F);
      index = index * counts[axis] + math::min(static_cast<int>(cells), counts[axis] - 1);
    }
    return first + static_cast<std::uint32_t>(index);
  }
};

}  // namespace shower
