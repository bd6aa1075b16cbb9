#pragma once

#include "geometry/solids/span.hpp"
#include "geometry/tree/bvh.hpp"

/// Closed surfaces of triangles, each with a BVH. Which way a triangle faces is never used.
namespace shower {

/// The greatest limit that `search_bvh` takes.
inline constexpr double whole_mesh = 1e30;

/// 0 for the boxes that a ray up the z axis meets, and positive for the rest.
class ColumnBound {
 public:
  HOST_DEVICE explicit ColumnBound(Vec3d point) : foot_(point) {}

  HOST_DEVICE float operator()(BvhNode const& node) const {
    Vec3<float> const low = foot_.to_low(node);
    return math::max(max_component(Vec3<float>{low.x, low.y, 0}),
                     max_component(-foot_.to_high(node)));
  }

 private:
  PointBound foot_;
};

/// Whether a ray from `point` up the z axis passes through a triangle. The triangles that share an
/// edge do the same arithmetic for it, so a ray through an edge or a corner is counted once.
HOST_DEVICE bool lies_above(Triangle const& triangle, Vec3d point) {
  bool covers = false;
  int corners_above = 0;
  for (int i = 0; i < 3; ++i) {
    Vec3d const from = triangle.corners[i] - point;
    Vec3d const to = triangle.corners[i == 2 ? 0 : i + 1] - point;
    corners_above += from.z > 0 ? 1 : 0;
    if ((from.y > 0) == (to.y > 0)) continue;
    Vec3d const near = from.y > 0 ? to : from;
    Vec3d const far = from.y > 0 ? from : to;
    if (near.x * far.y > near.y * far.x) covers = !covers;
  }
  if (!covers || corners_above == 0) return false;
  return corners_above == 3 ||
         dot(triangle.normal, triangle.corners[0] - point) * triangle.normal.z > 0;
}

HOST_DEVICE_CALL bool mesh_contains(SolidsView const& solids, BvhNode const& root, Vec3d point) {
  if (PointBound{point}(root) > 0) return false;
  bool inside = false;
  search_bvh(solids.mesh_nodes, root.link, ColumnBound(point), 0, [&](std::uint32_t index) {
    if (lies_above(solids.triangles[index], point)) inside = !inside;
    return 0.0;
  });
  return inside;
}

/// The square of the distance from a point's projection to a triangle, within its plane.
HOST_DEVICE double overhang_squared(Triangle const& triangle, Vec3d point) {
  double nearest = never;
  for (int i = 0; i < 3; ++i) {
    Vec3d const edge = triangle.corners[i == 2 ? 0 : i + 1] - triangle.corners[i];
    Vec3d const offset = point - triangle.corners[i];
    double const outside = dot(cross(edge, triangle.normal), offset);
    if (outside < 0) continue;
    double const square = dot(edge, edge);
    double const lengthwise = dot(edge, offset);
    double const beyond = lengthwise - math::clamp(lengthwise, 0.0, square);
    nearest = math::min(math::fma(outside, outside, beyond * beyond) / square, nearest);
  }
  return nearest == never ? 0 : nearest;
}

HOST_DEVICE_CALL double mesh_signed_distance(SolidsView const& solids, BvhNode const& root,
                                             Vec3d point, double enough) {
  double nearest = math::clamp(enough, solids.push, whole_mesh);
  search_bvh(solids.mesh_nodes, root.link, PointBound(point), nearest, [&](std::uint32_t index) {
    Triangle const& triangle = solids.triangles[index];
    double const height = dot(triangle.normal, point - triangle.corners[0]);
    if (math::abs(height) < nearest) {
      double const square = math::fma(height, height, overhang_squared(triangle, point));
      nearest = math::min(math::sqrt(square), nearest);
    }
    return nearest;
  });
  nearest = math::max(nearest, least_distance);
  return mesh_contains(solids, root, point) ? -nearest : nearest;
}

HOST_DEVICE Hit nearest_triangle(SolidsView const& solids, BvhNode const& root, Ray const& ray,
                                 double limit) {
  double const tolerance = solids.push / 4;
  Hit hit;
  search_bvh(solids.mesh_nodes, root.link, RayBound(ray), limit, [&](std::uint32_t index) {
    Triangle const& triangle = solids.triangles[index];
    double const rate = dot(triangle.normal, ray.direction);
    double const distance = dot(triangle.normal, triangle.corners[0] - ray.position) / rate;
    if (distance >= 0 && distance <= limit &&
        overhang_squared(triangle, along(ray.position, distance, ray.direction)) <=
            tolerance * tolerance) {
      limit = distance;
      hit = {distance, rate > 0 ? triangle.normal : -triangle.normal, 0};
    }
    return limit;
  });
  return hit;
}

/// A track that is leaving goes on through the faces at which two closed parts of a mesh touch.
HOST_DEVICE_CALL Hit mesh_hit(SolidsView const& solids, BvhNode const& root, Ray ray, bool leaving,
                              double enough) {
  constexpr int most_passes = 16;
  Hit hit = hit_at_once(ray);
  // From the wrong side, where rounding may leave a track, the next triangle is the wrong one.
  for (int pass = 0; pass < most_passes && mesh_contains(solids, root, ray.position) == leaving;
       ++pass) {
    Hit const next =
        nearest_triangle(solids, root, ray, math::min(enough - hit.distance, whole_mesh));
    if (!leaving) return next;
    if (next.distance == never) return enough >= whole_mesh ? hit : next;
    hit = {hit.distance + next.distance, next.normal, 0};
    ray.position = just_past(solids, ray, next.distance, next.normal);
  }
  return hit;
}

}  // namespace shower
