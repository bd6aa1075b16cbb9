#pragma once

#include "geometry/cone.hpp"

/// A polygon in (r, z), turned about z.
namespace shower {

/// The exact signed distance to the polygon.
HOST_DEVICE double outline_signed_distance(SolidsView const& solids, Range edges, Vec3d point) {
  double const radius = axial_distance(point);
  double nearest_squared = never;
  bool inside = false;
  for (std::uint32_t i = 0; i < edges.count; ++i) {
    Edge const& edge = solids.edges[edges.first + i];
    double const dr = radius - edge.r;
    double const dz = point.z - edge.z;
    double const lengthwise = math::fma(dr, edge.tangent_r, dz * edge.tangent_z);
    double const height = math::fma(dr, edge.tangent_z, -dz * edge.tangent_r);
    double const overhang = lengthwise - math::clamp(lengthwise, 0.0, edge.length);
    nearest_squared = math::min(math::fma(height, height, overhang * overhang), nearest_squared);
    // Count the edges that lie further from the axis at this z.
    if ((edge.z > point.z) != (edge.end_z > point.z) && height * edge.tangent_z < 0) {
      inside = !inside;
    }
  }
  return inside ? -math::sqrt(nearest_squared) : math::sqrt(nearest_squared);
}

HOST_DEVICE double signed_distance(SolidsView const& solids, Polycone const& polycone,
                                   Vec3d point) {
  return math::max(outline_signed_distance(solids, polycone.edges, point),
                   signed_distance(polycone.wedge, point));
}

/// Where a ray crosses the unbounded surface of an edge outwards (`leaving`) or inwards.
HOST_DEVICE double crossing_distance(Edge const& edge, Ray const& ray, bool leaving) {
  Span span;
  if (edge.tangent_z == 0) {
    span.clip((edge.z - ray.position.z) * edge.tangent_r, -ray.direction.z * edge.tangent_r, 0);
  } else {
    double const slope = edge.tangent_r / edge.tangent_z;
    span.clip_to_cone(ray, math::fma(slope, ray.position.z - edge.z, edge.r), slope, 0);
  }
  if (span.empty()) return never;
  bool const solid_within = edge.tangent_z >= 0;
  return leaving == solid_within ? span.exit : span.enter;
}

HOST_DEVICE bool lies_on(Edge const& edge, Vec3d point, double tolerance) {
  double const lengthwise = math::fma(axial_distance(point) - edge.r, edge.tangent_r,
                                      (point.z - edge.z) * edge.tangent_z);
  return lengthwise >= -tolerance && lengthwise <= edge.length + tolerance &&
         point.z >= math::min(edge.z, edge.end_z) - tolerance &&
         point.z <= math::max(edge.z, edge.end_z) + tolerance;
}

HOST_DEVICE Hit next_hit(SolidsView const& solids, Polycone const& polycone, Ray const& ray,
                         bool leaving) {
  // A track that rounding has left outside would otherwise fly on to a far exit, or to none.
  Hit const at_once{0, ray.direction, 0};
  if (leaving && signed_distance(solids, polycone, ray.position) > 0) return at_once;

  double const tolerance = solids.push / 4;
  double const side = leaving ? 1 : -1;
  Hit hit;
  for (std::uint32_t i = 0; i < polycone.edges.count; ++i) {
    Edge const& edge = solids.edges[polycone.edges.first + i];
    double const distance = crossing_distance(edge, ray, leaving);
    if (!(distance >= -tolerance && distance < hit.distance)) continue;
    Vec3d const point = along(ray.position, distance, ray.direction);
    if (!lies_on(edge, point, tolerance) || signed_distance(polycone.wedge, point) > tolerance) {
      continue;
    }
    int const face = edge.tangent_z > 0   ? cone_face::outer
                     : edge.tangent_z < 0 ? cone_face::inner
                     : edge.tangent_r > 0 ? cone_face::low
                                          : cone_face::high;
    hit = {distance, from_cylindrical(point, side * edge.tangent_z, -side * edge.tangent_r), face};
  }
  for (int i = 0; i < 2 && polycone.wedge.kind != Wedge::Kind::full_turn; ++i) {
    Vec3d const normal = side * polycone.wedge.normals[i];
    double const rate = dot(normal, ray.direction);
    if (rate <= 0) continue;
    double const distance = -dot(normal, ray.position) / rate;
    if (!(distance >= -tolerance && distance < hit.distance)) continue;
    Vec3d const point = along(ray.position, distance, ray.direction);
    if (math::abs(signed_distance(polycone.wedge, point)) <= tolerance &&
        outline_signed_distance(solids, polycone.edges, point) <= tolerance) {
      hit = {distance, normal, cone_face::wedge + i};
    }
  }
  if (leaving && hit.distance == never) return at_once;
  hit.distance = math::max(hit.distance, 0.0);
  return hit;
}

}  // namespace shower
