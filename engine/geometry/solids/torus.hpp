#pragma once

#include "geometry/solids/pierced_span.hpp"

/// Tori. The quartic of a ray is never solved in closed form, which loses half the digits: its
/// turning points only separate the roots, and those are found from the distance to the surface.
namespace shower {

/// The distance from the circle that the torus sweeps.
HOST_DEVICE double core_distance(double swept, Vec3d point) {
  return math::sqrt(math::square(axial_distance(point) - swept) + point.z * point.z);
}

/// From the nearest point of that circle.
HOST_DEVICE Vec3d core_offset(double swept, Vec3d point) {
  return from_cylindrical(point, axial_distance(point) - swept, point.z);
}

HOST_DEVICE_CALL double signed_distance(Torus const& torus, Vec3d point) {
  double const radius = core_distance(torus.swept, point);
  double const distance = math::max(radius - torus.outer, signed_distance(torus.wedge, point));
  return torus.inner > 0 ? math::max(torus.inner - radius, distance) : distance;
}

struct ValueAndSlope {
  double value;
  double slope;
};

/// The root of a function between a point where it is negative and one where it is not, by
/// Newton's method from `start`, or by bisection where that leaves the bracket.
template<class Function>
HOST_DEVICE double bracketed_root(Function function, double negative, double positive, double start,
                                  double precision) {
  constexpr int most_steps = 100;
  double t = start;
  for (int i = 0; i < most_steps; ++i) {
    auto const [value, slope] = function(t);
    if (value == 0) break;
    (value < 0 ? negative : positive) = t;
    double const next = t - value / slope;
    if (math::abs(next - t) <= precision) return next;
    if (math::abs(positive - negative) <= precision) break;
    t = (next - negative) * (next - positive) < 0 ? next : (negative + positive) / 2;
  }
  return t;
}

/// Puts into `roots`, in order, the 0, 2 or 4 distances at which a line is `radius` from the swept
/// circle, and returns their number. The line starts where it is nearest to the origin.
HOST_DEVICE_CALL int torus_roots(double swept, double radius, Ray line, double (&roots)[4]) {
  Vec3d const p = line.position;
  Vec3d const d = line.direction;
  double const reach = 1.001 * (swept + radius);
  double const precision = 0x1p-49 * reach;
  // A quarter of the quartic's derivative is t^3 + linear t + constant.
  double const linear = dot(p, p) - radius * radius + swept * swept * (2 * d.z * d.z - 1);
  double const constant = 2 * swept * swept * p.z * d.z;
  auto const cubic = [=](double t) {
    return ValueAndSlope{math::fma(math::fma(t, t, linear), t, constant),
                         math::fma(3 * t, t, linear)};
  };
  auto const excess = [=](double t) {
    Vec3d const offset = core_offset(swept, along(p, t, d));
    return ValueAndSlope{dot(offset, offset) - radius * radius, 2 * dot(offset, d)};
  };
  // The quartic has one minimum on the side that `constant` tilts it towards, and perhaps another.
  double const far = math::copysign(2 * reach, -constant);
  double const deepest = far > 0 ? bracketed_root(cubic, 0, far, far, precision)
                                 : bracketed_root(cubic, far, 0, far, precision);
  double const spread = math::sqrt(math::max(-0.75 * deepest * deepest - linear, 0.0));
  double const first = -deepest / 2 - spread;
  double const second = -deepest / 2 + spread;
  double const stations[] = {math::min(first, deepest), math::clamp(deepest, first, second),
                             math::max(second, deepest), 2 * reach};
  int count = 0;
  double from = -2 * reach;
  for (double const to : stations) {
    bool const inside = count % 2 == 1;
    if ((excess(to).value < 0) != inside) {
      roots[count++] = bracketed_root(excess, inside ? from : to, inside ? to : from,
                                      (from + to) / 2, precision);
    }
    from = to;
  }
  return count;
}

HOST_DEVICE_CALL Hit next_hit(Torus const& torus, Ray ray, bool leaving) {
  auto const& [p, d] = ray;
  double const shift = -dot(p, d);
  Ray const line{along(p, shift, d), d};
  PiercedSpan<4> inside;
  inside.keep_wedge(torus.wedge, ray, cone_face::wedge);
  if (!leaving) {
    Span around = inside.body;
    around.clip(p.z - torus.outer, d.z, 0);
    around.clip(-p.z - torus.outer, -d.z, 0);
    around.clip_to_cone(ray, torus.swept + torus.outer, 0, 0);
    if (around.empty() || around.exit <= 0) return {};
  }
  double roots[4]{};
  auto const between = [&](int from, int to, int face) {
    return Span{roots[from] + shift, roots[to] + shift, face, face};
  };
  int const outer_count = torus_roots(torus.swept, torus.outer, line, roots);
  if (outer_count == 0) return leaving ? hit_at_once(ray) : Hit{};
  inside.keep(between(0, outer_count - 1, cone_face::outer));
  if (outer_count == 4) inside.remove(between(1, 2, cone_face::outer));
  int const inner_count = torus.inner > 0 ? torus_roots(torus.swept, torus.inner, line, roots) : 0;
  for (int i = 0; i < inner_count; i += 2) inside.remove(between(i, i + 1, cone_face::inner));

  Crossing const crossing = inside.next(leaving);
  if (crossing.distance == never) return {};
  Vec3d const offset = core_offset(torus.swept, along(p, crossing.distance, d));
  return hit_along(crossing.face >= cone_face::wedge
                       ? torus.wedge.normals[crossing.face - cone_face::wedge]
                   : crossing.face == cone_face::outer ? offset
                                                       : -offset,
                   crossing, ray, leaving);
}

}  // namespace shower
