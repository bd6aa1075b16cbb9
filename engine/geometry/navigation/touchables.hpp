#pragma once

#include "geometry/navigation/navigator.hpp"

/// What a touchable's whole path says about it.
namespace shower {

/// Calls `visit(placement)` for a touchable and then each ancestor below the world, while it
/// returns true.
template<class Visit>
HOST_DEVICE void climb(GeometryView const& geometry, Location const& location, Visit visit) {
  std::uint64_t ancestors = location.ancestors;
  for (std::uint32_t placement = location.placement;
       placement != geometry.world && visit(placement);) {
    placement = pop_mother(geometry.volumes[geometry.placements[placement].mother], ancestors);
  }
}

/// From a touchable's frame to the world's.
struct Pose {
  Matrix3<double> rotation;
  Vec3d translation{0, 0, 0};

  [[nodiscard]] HOST_DEVICE Vec3d point_out(Vec3d point) const {
    return rotation * point + translation;
  }

  /// An axial vector of the world, such as a magnetic field, in the touchable's frame.
  [[nodiscard]] HOST_DEVICE Vec3d axial_vector_in(Vec3d vector) const {
    Vec3d const local = rotation.transposed_times(vector);
    return rotation.determinant() < 0 ? -local : local;
  }
};

HOST_DEVICE Pose pose_of(GeometryView const& geometry, Location const& location) {
  Pose pose;
  climb(geometry, location, [&](std::uint32_t index) {
    Placement const& placement = geometry.placements[index];
    pose.translation = direction_out(geometry, placement, pose.translation) + placement.translation;
    if (placement.rotation != no_index) {
      pose.rotation = geometry.rotations[placement.rotation] * pose.rotation;
    }
    return true;
  });
  return pose;
}

HOST_DEVICE Ray in_world(GeometryView const& geometry, Location location) {
  while (location.placement != geometry.world) go_up(geometry, location);
  return location;
}

/// How many of a logical volume's touchables lie within a chosen set of volumes.
enum class Within : std::uint8_t { none, all, some };

/// `within` is by logical volume. The world is never `some`.
HOST_DEVICE bool is_within(GeometryView const& geometry, Within const* within,
                           Location const& location) {
  Within answer = within[volume_index(geometry, location)];
  climb(geometry, location, [&](std::uint32_t placement) {
    if (answer == Within::some) answer = within[geometry.placements[placement].mother];
    return answer == Within::some;
  });
  return answer == Within::all;
}

}  // namespace shower
