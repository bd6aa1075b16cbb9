#pragma once

#include <cstdint>

#include "core/index.hpp"
#include "core/vec3.hpp"

namespace shower {

inline constexpr std::uint32_t max_voxels = 1 << 30;

/// Equal boxes, numbered with x running fastest.
struct VoxelGrid {
  Vec3<int> counts{0, 0, 0};
  Vec3d size{0, 0, 0};  ///< Of one voxel.
  Vec3d low{0, 0, 0};   ///< The grid's corner.
  Vec3d inverse{0, 0, 0};

  static VoxelGrid around(Vec3d centre, Vec3<int> counts, Vec3d size) {
    Vec3d const extent{counts.x * size.x, counts.y * size.y, counts.z * size.z};
    return {counts, size, centre - 0.5 * extent, {1 / size.x, 1 / size.y, 1 / size.z}};
  }

  [[nodiscard]] std::size_t count() const {
    return std::size_t{1} * counts.x * counts.y * counts.z;
  }
  [[nodiscard]] double voxel_volume() const { return size.x * size.y * size.z; }

  /// From the corner, in voxels.
  [[nodiscard]] HOST_DEVICE Vec3d coordinates(Vec3d point) const {
    Vec3d const offset = point - low;
    return {offset.x * inverse.x, offset.y * inverse.y, offset.z * inverse.z};
  }

  [[nodiscard]] HOST_DEVICE std::uint32_t index(Vec3<int> voxel) const {
    return static_cast<std::uint32_t>((voxel.z * counts.y + voxel.y) * counts.x + voxel.x);
  }

  [[nodiscard]] HOST_DEVICE Vec3<int> voxel_at(std::size_t index) const {
    auto const row = static_cast<int>(index) / counts.x;
    return {static_cast<int>(index) % counts.x, row % counts.y, row / counts.y};
  }

  [[nodiscard]] HOST_DEVICE Vec3<int> nearest(Vec3d point) const {
    Vec3d const at = coordinates(point);
    return vec3_cast<int>(Vec3d{math::clamp<double>(at.x, 0, counts.x - 1),
                                math::clamp<double>(at.y, 0, counts.y - 1),
                                math::clamp<double>(at.z, 0, counts.z - 1)});
  }

  /// The index of the voxel that holds a point, or `no_index`.
  [[nodiscard]] HOST_DEVICE std::uint32_t find(Vec3d point) const {
    Vec3d const at = coordinates(point);
    bool const inside = at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < counts.x && at.y < counts.y &&
                        at.z < counts.z;
    return inside ? index(vec3_cast<int>(at)) : no_index;
  }
};

}  // namespace shower
