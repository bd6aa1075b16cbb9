#pragma once

#include "geometry/solids/span.hpp"

/// Tubes and cones: a convex body, less a bore and the gap of a wedge wider than a half turn.
namespace shower {

namespace cone_face {
inline constexpr int low = 0;
inline constexpr int high = 1;
inline constexpr int outer = 2;
inline constexpr int inner = 3;
inline constexpr int wedge = 4;  ///< And the next.
}  // namespace cone_face

HOST_DEVICE double axial_distance(Vec3d point) {
  return math::sqrt(math::fma(point.x, point.x, point.y * point.y));
}

/// The vector with the given radial and axial parts at `point`.
HOST_DEVICE Vec3d from_cylindrical(Vec3d point, double radial, double axial) {
  double const radius = axial_distance(point);
  if (radius == 0) return {radial, 0, axial};
  double const scale = radial / radius;
  return {scale * point.x, scale * point.y, axial};
}

HOST_DEVICE double signed_distance(Wedge const& wedge, Vec3d point) {
  if (wedge.kind == Wedge::Kind::full_turn) return -never;
  double const first = dot(wedge.normals[0], point);
  double const second = dot(wedge.normals[1], point);
  return wedge.kind == Wedge::Kind::convex ? math::max(first, second) : math::min(first, second);
}

HOST_DEVICE double radius_at(ConeSurface const& surface, double z) {
  return math::fma(surface.slope, z, surface.mid);
}

HOST_DEVICE double signed_distance(Cone const& cone, Vec3d point) {
  double const radius = axial_distance(point);
  double distance = math::max(math::abs(point.z) - cone.half_z,
                              (radius - radius_at(cone.outer, point.z)) * cone.outer.cosine);
  if (cone.hollow) {
    distance = math::max(distance, (radius_at(cone.inner, point.z) - radius) * cone.inner.cosine);
  }
  return math::max(distance, signed_distance(cone.wedge, point));
}

HOST_DEVICE Vec3d outward_normal(Cone const& cone, int face, Vec3d point) {
  if (face >= cone_face::wedge) return cone.wedge.normals[face - cone_face::wedge];
  if (face <= cone_face::high) return {0, 0, face == cone_face::high ? 1.0 : -1.0};
  ConeSurface const& surface = face == cone_face::outer ? cone.outer : cone.inner;
  double const radial = face == cone_face::outer ? surface.cosine : -surface.cosine;
  return from_cylindrical(point, radial, -surface.slope * radial);
}

/// Clips to both of a wedge's half spaces (`side` 1) or to both of their complements (-1).
HOST_DEVICE void clip_to_wedge(Span& span, Wedge const& wedge, Ray const& ray, double side) {
  for (int i = 0; i < 2; ++i) {
    span.clip(side * dot(wedge.normals[i], ray.position),
              side * dot(wedge.normals[i], ray.direction), cone_face::wedge + i);
  }
}

HOST_DEVICE Hit next_hit(Cone const& cone, Ray const& ray, bool leaving) {
  double const z = ray.position.z;
  Span body;
  body.clip(-z - cone.half_z, -ray.direction.z, cone_face::low);
  body.clip(z - cone.half_z, ray.direction.z, cone_face::high);
  body.clip_to_cone(ray, radius_at(cone.outer, z), cone.outer.slope, cone_face::outer);
  if (cone.wedge.kind == Wedge::Kind::convex) clip_to_wedge(body, cone.wedge, ray, 1);
  if (!leaving && (body.empty() || body.exit <= 0)) return {};

  Span bore{never, -never};
  if (cone.hollow) {
    bore = {};
    bore.clip_to_cone(ray, radius_at(cone.inner, z), cone.inner.slope, cone_face::inner);
  }
  Span gap{never, -never};
  if (cone.wedge.kind == Wedge::Kind::reflex) {
    gap = {};
    clip_to_wedge(gap, cone.wedge, ray, -1);
  }

  if (leaving) {
    // A hole lies ahead if its middle does: either end may be off by rounding.
    auto const stop_at = [&body](Span const& hole) {
      if (!hole.empty() && hole.enter + hole.exit > 0) body.end_at(hole.enter, hole.enter_face);
    };
    stop_at(bore);
    stop_at(gap);
  } else {
    body.enter = math::max(body.enter, 0.0);
    auto const skip = [&body](Span const& hole) {
      if (hole.enter <= body.enter) body.start_at(hole.exit, hole.exit_face);
    };
    skip(bore);
    skip(gap);
    skip(bore);
    if (body.empty()) return {};
  }
  double const distance = leaving ? math::max(body.exit, 0.0) : body.enter;
  int const face = leaving ? body.exit_face : body.enter_face;
  Vec3d const normal = outward_normal(cone, face, along(ray.position, distance, ray.direction));
  return {distance, leaving ? normal : -normal, face};
}

}  // namespace shower
