#pragma once

#include "geometry/solids/solids.hpp"

namespace shower {

/// The exact signed distance from (r, z) to a polygon. Edges that lie at a smaller r than any point
/// that is asked about may be left out.
HOST_DEVICE double polygon_signed_distance(SolidsView const& solids, Range edges, double r,
                                           double z) {
  double nearest_squared = never;
  bool inside = false;
  for (std::uint32_t i = 0; i < edges.count; ++i) {
    Edge const& edge = solids.edges[edges.first + i];
    double const dr = r - edge.r;
    double const dz = z - edge.z;
    double const lengthwise = math::fma(dr, edge.tangent_r, dz * edge.tangent_z);
    double const height = math::fma(dr, edge.tangent_z, -dz * edge.tangent_r);
    double const overhang = lengthwise - math::clamp(lengthwise, 0.0, edge.length);
    nearest_squared = math::min(math::fma(height, height, overhang * overhang), nearest_squared);
    // Count the edges that lie at a greater r, at this z.
    if ((edge.z > z) != (edge.end_z > z) && height * edge.tangent_z < 0) inside = !inside;
  }
  return inside ? -math::sqrt(nearest_squared) : math::sqrt(nearest_squared);
}

/// Whether the first `length` of a ray stays below `low` or above `high` in z.
HOST_DEVICE bool misses_slab(Ray const& ray, double length, double low, double high) {
  double const start = ray.position.z;
  double const end = ray.direction.z == 0 ? start : math::fma(length, ray.direction.z, start);
  return math::max(start, end) < low || math::min(start, end) > high;
}

}  // namespace shower
