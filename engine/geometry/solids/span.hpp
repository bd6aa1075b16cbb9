#pragma once

#include "geometry/solids/solids.hpp"

namespace shower {

/// A hit without its normal.
struct Crossing {
  double distance = never;
  int face = 0;
};

/// A false hit, after which the navigator locates the track again.
HOST_DEVICE Hit hit_at_once(Ray const& ray) { return {0, ray.direction, 0}; }

/// Where a solid is tested again beyond a surface that may lie within it. Each such nudge shifts
/// the later hits. No number of them makes a whole push, which would leave a track that crosses
/// such a hit exactly on the surface.
HOST_DEVICE Vec3d just_past(SolidsView const& solids, Ray const& ray, double distance,
                            Vec3d normal) {
  return along(along(ray.position, distance, ray.direction), 0.375 * solids.push, normal);
}

/// The part of a line that lies in a convex region, and the faces at its ends.
struct Span {
  double enter = -never;
  double exit = never;
  int enter_face = 0;
  int exit_face = 0;

  [[nodiscard]] HOST_DEVICE bool empty() const { return !(enter < exit); }

  HOST_DEVICE void start_at(double distance, int face) {
    if (distance > enter) {
      enter = distance;
      enter_face = face;
    }
  }

  HOST_DEVICE void end_at(double distance, int face) {
    if (distance < exit) {
      exit = distance;
      exit_face = face;
    }
  }

  /// Keeps the part where height + rate t <= 0.
  HOST_DEVICE void clip(double height, double rate, int face) {
    if (rate == 0) {
      if (height > 0) end_at(-never, face);
      return;
    }
    double const distance = -height / rate;
    if (rate > 0) {
      end_at(distance, face);
    } else {
      start_at(distance, face);
    }
  }

  /// Keeps the part within a cone about z whose radius is `radius` at the ray's start and grows by
  /// `slope` with z. Where the radius is negative the answer means nothing.
  HOST_DEVICE void clip_to_cone(Ray const& ray, double radius, double slope, int face) {
    auto const& [p, d] = ray;
    double const growth = slope * d.z;
    double const a = math::fma(d.x, d.x, math::fma(d.y, d.y, -growth * growth));
    double const b = math::fma(p.x, d.x, math::fma(p.y, d.y, -radius * growth));
    double const c = math::fma(p.x, p.x, math::fma(p.y, p.y, -radius * radius));
    if (a == 0) return clip(c, 2 * b, face);

    // b^2 - a c, in a form that does not cancel for a thin tube seen from afar.
    double const discriminant = math::square(math::fma(radius, d.x, -growth * p.x)) +
                                math::square(math::fma(radius, d.y, -growth * p.y)) -
                                math::square(math::fma(p.x, d.y, -p.y * d.x));
    if (a > 0 && discriminant <= 0) return end_at(-never, face);
    double const q = -(b + math::copysign(math::sqrt(math::max(discriminant, 0.0)), b));
    double const first = q / a;
    double const second = q != 0 ? c / q : first;
    double const low = math::min(first, second);
    double const high = math::max(first, second);
    if (a > 0) {
      start_at(low, face);
      end_at(high, face);
    } else if (growth > 0) {
      start_at(high, face);
    } else {
      end_at(low, face);
    }
  }
};

}  // namespace shower
