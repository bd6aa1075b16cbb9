#pragma once

#include "geometry/solids/pierced_span.hpp"

/// Solids that are bounded by planes and surfaces of the second degree.
namespace shower {

HOST_DEVICE Vec3d matrix_times(Quadric const& quadric, Vec3d v) {
  return {math::fma(quadric.diagonal.x, v.x, quadric.xz * v.z),
          math::fma(quadric.diagonal.y, v.y, quadric.yz * v.z),
          dot({quadric.xz, quadric.yz, quadric.diagonal.z}, v)};
}

HOST_DEVICE Vec3d half_gradient(Quadric const& quadric, Vec3d point) {
  return matrix_times(quadric, point) + quadric.linear;
}

HOST_DEVICE double value_at(Quadric const& quadric, Vec3d point) {
  return dot(half_gradient(quadric, point) + quadric.linear, point) + quadric.constant;
}

/// Over a distance s, f changes by at most 2 |half gradient| s + curvature s^2. This is the s that
/// takes it to 0: exact for planes, spheres and round cylinders, and close to any surface.
HOST_DEVICE double signed_distance(Quadric const& quadric, Vec3d point) {
  double const value = value_at(quadric, point);
  if (value == 0) return 0;
  Vec3d const gradient = half_gradient(quadric, point);
  double const square = dot(gradient, gradient);
  double const curvature = value > 0 ? quadric.least_curvature : quadric.most_curvature;
  return value /
         (math::sqrt(square) + math::sqrt(math::max(math::fma(-curvature, value, square), 0.0)));
}

HOST_DEVICE_CALL double signed_distance(SolidsView const& solids, QuadricSolid const& solid,
                                        Vec3d point) {
  double distance = signed_distance(solid.wedge, point);
  for (std::uint32_t i = 0; i < solid.surfaces.count; ++i) {
    distance =
        math::max(signed_distance(solids.quadrics[solid.surfaces.first + i], point), distance);
  }
  return distance;
}

/// b^2 - a c of f along a line. In terms of the line's moment about the origin, and the adjugate
/// of M, it does not cancel for a thin solid seen from afar.
HOST_DEVICE double discriminant(Quadric const& quadric, Vec3d direction, Vec3d moment) {
  auto const [xx, yy, zz] = quadric.diagonal;
  auto const [x, y, z] = moment;
  double const adjugate = zz * (yy * x * x + xx * y * y) + xx * yy * z * z -
                          math::square(quadric.yz * x - quadric.xz * y) -
                          2 * z * (yy * quadric.xz * x + xx * quadric.yz * y);
  Vec3d const bent = matrix_times(quadric, direction);
  return math::square(dot(quadric.linear, direction)) - quadric.constant * dot(bent, direction) +
         2 * dot(bent, cross(quadric.linear, moment)) - adjugate;
}

HOST_DEVICE_CALL Hit next_hit(SolidsView const& solids, QuadricSolid const& solid, Ray ray,
                              bool leaving) {
  auto const& [p, d] = ray;
  Quadric const* const surfaces = solids.quadrics + solid.surfaces.first;
  Vec3d const moment = cross(p, d);
  PiercedSpan<face_count + 1> inside;
  int const count = static_cast<int>(solid.surfaces.count);
  inside.keep_wedge(solid.wedge, ray, count);
  for (int face = 0; face < count; ++face) {
    Quadric const& quadric = surfaces[face];
    double const a = dot(matrix_times(quadric, d), d);
    inside.keep_quadratic(a, dot(half_gradient(quadric, p), d), value_at(quadric, p),
                          a == 0 ? 0 : discriminant(quadric, d, moment), face);
    if (!leaving && inside.is_missed()) return {};
  }
  Crossing const crossing = inside.next(leaving);
  if (crossing.distance == never) return leaving ? hit_at_once(ray) : Hit{};
  return hit_along(crossing.face < count
                       ? half_gradient(surfaces[crossing.face], along(p, crossing.distance, d))
                       : solid.wedge.normals[crossing.face - count],
                   crossing, ray, leaving);
}

}  // namespace shower
