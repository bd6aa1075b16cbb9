#pragma once

#include "geometry/solids/solids.hpp"

/// What one surface answers: a point's `height` above it, a ray's `passage` through it, and the
/// `gradient` of its function. A height is never larger in size than the distance to the surface.
namespace shower::surfaces {

/// The side on which a ray starts, which is always that of its height, and where it changes sides.
struct Passage {
  bool above;
  double first = never;
  double second = never;
};

/// Of the function a t^2 + 2 b t + c, given b^2 - a c. The sign of c agrees with `above`.
HOST_DEVICE Passage quadratic_passage(bool above, double a, double b, double c,
                                      double discriminant) {
  // Both are positive when they lead towards the other side.
  double const bend = above ? -a : a;
  double const rate = above ? -b : b;
  if (bend <= 0 && (rate <= 0 || discriminant <= 0)) return {above};
  double const sum = math::abs(b) + math::sqrt(math::max(discriminant, 0.0));
  if (rate <= 0) return {above, sum / bend};
  return {above, math::abs(c) / sum, bend < 0 ? sum / -bend : never};
}

HOST_DEVICE double height(Flat const& flat, Vec3d point) {
  return dot(flat.normal, point) - flat.offset;
}

HOST_DEVICE Passage passage(Flat const& flat, Ray const& ray) {
  double const start = height(flat, ray.position);
  double const rate = dot(flat.normal, ray.direction);
  bool const above = start > 0;
  return {above, (above ? rate < 0 : rate > 0) ? -start / rate : never};
}

HOST_DEVICE Vec3d gradient(Flat const& flat, Vec3d /*point*/) { return flat.normal; }

/// A vector's two terms in the function of a `Round`, which is |across| + lengthwise - offset.
struct Split {
  Vec3d across;
  double lengthwise;
};

HOST_DEVICE Split split(Round const& round, Vec3d vector) {
  double const length = dot(round.axis, vector);
  return {round.radial * along(vector, -length, round.axis), round.axial * length};
}

/// The distance itself, except behind the tip of a cone.
HOST_DEVICE double height(Round const& round, Vec3d point) {
  Split const at = split(round, point - round.origin);
  return norm(at.across) - (round.offset - at.lengthwise);
}

HOST_DEVICE Passage passage(Round const& round, Ray const& ray) {
  Split const at = split(round, ray.position - round.origin);
  Split const rate = split(round, ray.direction);
  double const radius = norm(at.across);
  double const room = round.offset - at.lengthwise;
  double const a = dot(rate.across, rate.across) - math::square(rate.lengthwise);
  double const b = math::fma(room, rate.lengthwise, dot(at.across, rate.across));
  double const c = (radius - room) * (radius + room);
  // Where b^2 - a c would cancel, Lagrange's identity gives it without the large terms.
  Vec3d const sweep = along(room * rate.across, rate.lengthwise, at.across);
  Vec3d const moment = cross(at.across, rate.across);
  double const discriminant =
      a * c <= 0 ? math::fma(b, b, -a * c) : dot(sweep, sweep) - dot(moment, moment);

  // The quadratic also has the roots of a cone's other nappe.
  if (radius <= room) return {false, quadratic_passage(false, a, b, c, discriminant).first};
  if (a > 0) {
    bool const own_nappe = math::fma(room, a, rate.lengthwise * b) > 0;
    return own_nappe ? quadratic_passage(true, a, b, c, discriminant) : Passage{true};
  }
  if (rate.lengthwise >= 0) return {true};
  double const sum = math::abs(b) + math::sqrt(math::max(discriminant, 0.0));
  return {true, b < 0 ? c / sum : a < 0 ? sum / -a : never};
}

HOST_DEVICE Vec3d gradient(Round const& round, Vec3d point) {
  Vec3d const across = split(round, point - round.origin).across;
  double const radius = norm(across);
  return along(round.axial * round.axis, radius > 0 ? round.radial / radius : 0, across);
}

/// Half of it.
HOST_DEVICE Vec3d gradient(General const& general, Vec3d point) {
  return general.matrix * (point - general.origin) + general.linear;
}

HOST_DEVICE double level(General const& general, Vec3d point) {
  return dot(point - general.origin, gradient(general, point) + general.linear) + general.constant;
}

/// The shortest way over which the function could reach zero, at its steepest and most curved.
HOST_DEVICE double height(General const& general, Vec3d point) {
  double const value = level(general, point);
  double const slope = norm(gradient(general, point));
  double const bend = value * (value > 0 ? general.downward : -general.upward);
  return value == 0 ? 0 : value / (slope + math::sqrt(math::fma(slope, slope, bend)));
}

HOST_DEVICE Passage passage(General const& general, Ray const& ray) {
  double const a = dot(ray.direction, general.matrix * ray.direction);
  double const b = dot(ray.direction, gradient(general, ray.position));
  double const c = level(general, ray.position);
  return quadratic_passage(c > 0, a, b, c, math::fma(b, b, -a * c));
}

/// Gives `ask(surface)` for the surface of a face.
template<class Ask>
HOST_DEVICE auto ask_surface(RegionsView const& regions, Face face, Ask ask) {
  if (face.kind == Face::Kind::flat) return ask(regions.flats[face.surface]);
  if (face.kind == Face::Kind::round) return ask(regions.rounds[face.surface]);
  return ask(regions.generals[face.surface]);
}

}  // namespace shower::surfaces
