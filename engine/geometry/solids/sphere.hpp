#pragma once

#include "geometry/solids/pierced_span.hpp"

/// Balls and spherical shells, cut by cones and by a wedge. Their faces are numbered as a cone's.
namespace shower {

HOST_DEVICE_CALL double signed_distance(Sphere const& sphere, Vec3d point) {
  double const radius = norm(point);
  double distance = math::max(radius - sphere.outer, signed_distance(sphere.wedge, point));
  if (sphere.inner > 0) distance = math::max(sphere.inner - radius, distance);
  for (int face = cone_face::low; face <= cone_face::high; ++face) {
    auto const [sine, cosine] = sphere.cuts[face];
    if (sine == 0) continue;
    double const r = axial_distance(point);
    double beyond = math::fma(r, cosine, -point.z * sine);
    // More than a right angle from the cone, its apex is nearest.
    if (math::fma(r, sine, point.z * cosine) < 0) beyond = math::copysign(radius, beyond);
    distance = math::max(face == cone_face::low ? beyond : -beyond, distance);
  }
  return distance;
}

HOST_DEVICE Vec3d outward_gradient(Sphere const& sphere, int face, Vec3d point) {
  if (face >= cone_face::wedge) return sphere.wedge.normals[face - cone_face::wedge];
  if (face >= cone_face::outer) return face == cone_face::outer ? point : -point;
  Vec3d const southwards = from_cylindrical(point, sphere.cuts[face].cos, -sphere.cuts[face].sin);
  return face == cone_face::low ? southwards : -southwards;
}

HOST_DEVICE_CALL Hit next_hit(Sphere const& sphere, Ray ray, bool leaving) {
  auto const& [p, d] = ray;
  Vec3d const moment = cross(p, d);
  double const a = dot(d, d);
  PiercedSpan<4> inside;
  auto const keep_ball = [&](double radius, double sign, int face) {
    double const square = radius * radius;
    inside.keep_quadratic(sign * a, sign * dot(ray.position, ray.direction),
                          sign * (dot(ray.position, ray.position) - square),
                          math::fma(a, square, -dot(moment, moment)), face);
  };
  keep_ball(sphere.outer, 1, cone_face::outer);
  inside.keep_wedge(sphere.wedge, ray, cone_face::wedge);
  if (!leaving && inside.is_missed()) return {};
  if (sphere.inner > 0) keep_ball(sphere.inner, -1, cone_face::inner);
  for (int face = cone_face::low; face <= cone_face::high; ++face) {
    auto const [sine, cosine] = sphere.cuts[face];
    if (sine == 0) continue;
    // The convex side of the cut, which lies about the nearer pole.
    bool const north = cosine >= 0;
    Span cap{-never, never, face, face};
    cap.clip(north ? -p.z : p.z, north ? -d.z : d.z, face);
    if (cosine != 0) cap.clip_to_cone(ray, sine / cosine * p.z, sine / cosine, face);
    north == (face == cone_face::low) ? inside.keep(cap) : inside.remove(cap);
  }
  Crossing const crossing = inside.next(leaving);
  if (crossing.distance == never) return {};
  return hit_along(outward_gradient(sphere, crossing.face, along(p, crossing.distance, d)),
                   crossing, ray, leaving);
}

}  // namespace shower
