#pragma once

#include "geometry/navigation/navigator.hpp"
#include "geometry/voxels/voxel_grid.hpp"

/// Navigation in a box that voxels fill, around its daughters. Only a face between voxels of
/// different content is a boundary. Which voxel a track is in follows from its position, so it
/// takes no state.
namespace shower {

struct VoxelContent {
  std::uint32_t label = 0;
  float density = 1;  ///< Over that of the label's material.

  friend HOST_DEVICE bool operator==(VoxelContent a, VoxelContent b) {
    return a.label == b.label && a.density == b.density;
  }
};

/// The outermost voxels reach to the faces of the box.
struct VoxelView {
  VoxelGrid grid;
  Vec3d half{0, 0, 0};              ///< Of the box.
  std::uint32_t volume = no_index;  ///< The box, if there is one.
  std::uint8_t const* labels = nullptr;
  float const* densities = nullptr;  ///< Null if all are 1.
  /// For each voxel, the gap to the nearest of other content, along the axis on which it is widest.
  std::uint8_t const* gaps = nullptr;
  double gap_unit = 0;

  [[nodiscard]] HOST_DEVICE VoxelContent of(Vec3<int> voxel) const {
    std::uint32_t const index = grid.index(voxel);
    return {labels[index], densities == nullptr ? 1 : densities[index]};
  }

  [[nodiscard]] HOST_DEVICE VoxelContent at(Vec3d point) const { return of(grid.nearest(point)); }
};

/// What takes the place of a track's `Volume` where there may be voxels.
struct VoxelVolume {
  Volume const& whole;
  VoxelView const& voxels;
  VoxelContent content;  ///< Where the track is.
  bool divided;          ///< False for any volume but the voxels' box.
  bool convex;

  HOST_DEVICE operator Volume const&() const { return whole; }
};

HOST_DEVICE VoxelVolume voxel_volume(GeometryView const& geometry, VoxelView const& voxels,
                                     std::uint32_t index, Vec3d point) {
  Volume const& volume = geometry.volumes[index];
  bool const divided = index == voxels.volume;
  return {volume, voxels, divided ? voxels.at(point) : VoxelContent{}, divided,
          volume.convex && !divided};
}

/// `Boundary::daughter` for a face between voxels.
inline constexpr std::uint32_t next_voxel = no_index - 1;

/// The distance to other content, or somewhat less. Multiple scattering depends on it, so the faces
/// of like voxels must not shorten it. Next to other content it looks at the seven voxels around
/// the nearest corner, and gives at most the distance to the farther faces of the point's own.
HOST_DEVICE double voxel_safety(VoxelView const& voxels, VoxelContent content, Vec3d point,
                                double enough) {
  VoxelGrid const& grid = voxels.grid;
  Vec3<int> const own = grid.nearest(point);
  if (!(voxels.of(own) == content)) return 0;
  int side[3];
  double gap[3];
  double reach = enough;
  for (int axis = 0; axis < 3; ++axis) {
    double const start = math::fma(static_cast<double>(own[axis]), grid.size[axis], grid.low[axis]);
    double const below = own[axis] > 0 ? point[axis] - start : never;
    double const above =
        own[axis] + 1 < grid.counts[axis] ? start + grid.size[axis] - point[axis] : never;
    side[axis] = below < above ? -1 : 1;
    gap[axis] = math::min(below, above);
    reach = math::min(reach, math::min(math::max(below, above), gap[axis] + grid.size[axis]));
  }
  double const nearest = math::min(math::min(gap[0], gap[1]), gap[2]);
  if (nearest >= enough) return enough;
  if (int const units = voxels.gaps[grid.index(own)]; units > 0) {
    return math::fma(static_cast<double>(units), voxels.gap_unit, nearest);
  }
  double least = reach * reach;
  for (int corner = 1; corner < 8; ++corner) {
    bool const x = (corner & 1) != 0;
    bool const y = (corner & 2) != 0;
    bool const z = (corner & 4) != 0;
    Vec3d const way{x ? gap[0] : 0, y ? gap[1] : 0, z ? gap[2] : 0};
    Vec3<int> const other = own + Vec3<int>{x ? side[0] : 0, y ? side[1] : 0, z ? side[2] : 0};
    if (dot(way, way) < least && !(voxels.of(other) == content)) least = dot(way, way);
  }
  return math::sqrt(least);
}

/// Where a ray first meets other content, if that is within `limit`, which is finite.
HOST_DEVICE Hit voxel_exit(VoxelView const& voxels, VoxelContent content, Ray const& ray,
                           double limit) {
  VoxelGrid const& grid = voxels.grid;
  Vec3<int> voxel = grid.nearest(ray.position);
  Hit hit{0, ray.direction, 0};
  while (voxels.of(voxel) == content) {
    NearestFace nearest;
    for (int axis = 0; axis < 3; ++axis) {
      double const rate = ray.direction[axis];
      int const plane = voxel[axis] + (rate > 0 ? 1 : 0);
      if (plane == 0 || plane == grid.counts[axis]) continue;
      double const gap = math::fma(static_cast<double>(plane), grid.size[axis], grid.low[axis]) -
                         ray.position[axis];
      nearest.consider(rate > 0 ? gap : -gap, math::abs(rate), axis);
    }
    if (nearest.distance() > limit) return {};
    hit = box_hit(nearest.distance(), nearest.face(), ray.direction);
    voxel = voxel + vec3_cast<int>(hit.normal);
  }
  return hit;
}

HOST_DEVICE double safety(GeometryView const& geometry, VoxelVolume const& volume, Vec3d point,
                          double enough) {
  double const own = safety(geometry, volume.whole, point, enough);
  if (!volume.divided || own <= 0) return own;
  // A plain box gives its safety in full, and scattering looks up to a fifth beyond the range.
  enough = math::min(own, 1.25 * enough);
  return math::min(voxel_safety(volume.voxels, volume.content, point, enough), enough);
}

HOST_DEVICE Boundary next_boundary(GeometryView const& geometry, VoxelVolume const& volume,
                                   Ray const& ray, double limit) {
  Boundary const exit = next_boundary(geometry, volume.whole, ray, limit);
  if (!volume.divided) return exit;
  Hit const face = voxel_exit(volume.voxels, volume.content, ray,
                              math::min(math::min(exit.distance, limit), 1e300));
  // Where a face is also a daughter's, the push across it would leave the track in the wrong
  // volume.
  double const lead = exit.daughter == no_index ? 0 : geometry.solids.push;
  return face.distance + lead < exit.distance ? Boundary{face, next_voxel} : exit;
}

/// Takes a point on `boundary` across, and returns true, if that is a face between voxels.
HOST_DEVICE bool cross_voxels(GeometryView const& geometry, Vec3d& point,
                              Boundary const& boundary) {
  if (boundary.daughter != next_voxel) return false;
  point = along(point, geometry.solids.push, boundary.normal);
  return true;
}

}  // namespace shower
