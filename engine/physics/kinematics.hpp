#pragma once

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

/// Of an electron or positron with this kinetic energy.
HOST_DEVICE double momentum_squared(double energy) {
  return energy * (energy + 2 * electron_mass<>);
}

HOST_DEVICE double momentum(double energy) { return math::sqrt(momentum_squared(energy)); }

HOST_DEVICE double beta_squared(double energy) {
  return momentum_squared(energy) / math::square(energy + electron_mass<>);
}

/// An angle from the incoming direction, within the plane of scattering.
using Angle = math::SinCos<double>;

HOST_DEVICE Angle polar_angle(double one_minus_cos) {
  double const w = math::clamp(one_minus_cos, 0.0, 2.0);
  return {math::sqrt(w * (2 - w)), 1 - w};
}

/// The angle of what remains of the `incoming` momentum when `emitted` leaves at `angle`.
HOST_DEVICE Angle recoil_angle(double incoming, double emitted, Angle angle) {
  double const across = -emitted * angle.sin;
  double const forward = math::fma(-emitted, angle.cos, incoming);
  double const length = math::sqrt(math::fma(across, across, forward * forward));
  if (length == 0) return {0, 1};
  double const inverse = 1 / length;
  return {across * inverse, forward * inverse};
}

/// Two unit vectors perpendicular to a direction and to each other (Duff et al., 2017).
class Frame {
 public:
  HOST_DEVICE explicit Frame(Vec3d d) {
    double const sign = math::copysign(1.0, d.z);
    double const a = -1 / (sign + d.z);
    double const b = d.x * d.y * a;
    first_ = {math::fma(sign * d.x, d.x * a, 1.0), sign * b, -sign * d.x};
    second_ = {b, math::fma(d.y, d.y * a, sign), -d.y};
  }

  /// The perpendicular at an azimuth, given in turns.
  [[nodiscard]] HOST_DEVICE Vec3d across(double turns) const {
    auto const [sine, cosine] = math::sincos_turns(turns);
    return along(cosine * first_, sine, second_);
  }

 private:
  Vec3d first_{};
  Vec3d second_{};
};

/// `direction`, turned by `angle` towards the perpendicular `across`.
HOST_DEVICE Vec3d turned(Vec3d direction, Vec3d across, Angle angle) {
  return renormalized(along(angle.cos * direction, angle.sin, across));
}

HOST_DEVICE Vec3d isotropic_direction(double u, double turns) {
  Angle const polar = polar_angle(2 * u);
  auto const [sine, cosine] = math::sincos_turns(turns);
  return {polar.sin * cosine, polar.sin * sine, polar.cos};
}

/// One product of a two-body final state. Conservation gives the other.
struct Emission {
  double energy;         ///< Kinetic.
  double one_minus_cos;  ///< Not the cosine: this keeps small angles.
};

}  // namespace shower
