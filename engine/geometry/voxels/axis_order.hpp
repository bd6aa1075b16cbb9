#pragma once

#include <array>
#include <cstddef>

#include "geometry/voxels/voxel_grid.hpp"

namespace shower {

/// The order in which a file stores the voxels of a grid. Its first axis runs fastest.
struct AxisOrder {
  std::array<int, 3> axes{0, 1, 2};  ///< For each of the file's axes, the grid's.
  std::array<bool, 3> reversed{};    ///< By the file's axis.

  bool operator==(AxisOrder const&) const = default;

  template<class T>
  [[nodiscard]] Vec3<T> to_stored(Vec3<T> parts) const {
    return {parts[axes[0]], parts[axes[1]], parts[axes[2]]};
  }

  template<class T>
  [[nodiscard]] Vec3<T> from_stored(Vec3<T> parts) const {
    std::array<T, 3> ours{};
    for (int axis = 0; axis < 3; ++axis) ours[axes[axis]] = parts[axis];
    return {ours[0], ours[1], ours[2]};
  }

  /// The grid as the file counts it.
  [[nodiscard]] VoxelGrid stored(VoxelGrid const& grid) const {
    return {to_stored(grid.counts), to_stored(grid.size), to_stored(grid.low),
            to_stored(grid.inverse)};
  }

  /// Calls `visit(index in the file, index in the grid)` for each voxel, in the file's order.
  template<class Visit>
  void for_each_voxel(VoxelGrid const& grid, Visit const& visit) const {
    using Step = std::ptrdiff_t;
    Vec3<int> const counts = to_stored(grid.counts);
    auto const strides =
        to_stored(Vec3<Step>{1, grid.counts.x, Step{grid.counts.x} * grid.counts.y});
    auto const offset = [&](int axis, int place) {
      return strides[axis] * (reversed[axis] ? counts[axis] - 1 - place : place);
    };
    std::size_t next = 0;
    for (int z = 0; z < counts.z; ++z) {
      for (int y = 0; y < counts.y; ++y) {
        Step const row = offset(2, z) + offset(1, y);
        for (int x = 0; x < counts.x; ++x)
          visit(next++, static_cast<std::size_t>(row + offset(0, x)));
      }
    }
  }
};

}  // namespace shower
