#pragma once

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

/// Of an electron or positron with this kinetic energy.
template<class Real = double>
HOST_DEVICE Real momentum_squared(Same<Real> energy) {
  return energy * (energy + 2 * electron_mass<Real>);
}

template<class Real = double>
HOST_DEVICE Real momentum(Same<Real> energy) {
  return math::root(momentum_squared<Real>(energy));
}

template<class Real = double>
HOST_DEVICE Real beta_squared(Same<Real> energy) {
  return math::divide(momentum_squared<Real>(energy), math::square(energy + electron_mass<Real>));
}

/// An angle from the incoming direction, within the plane of scattering.
template<class Real>
using BasicAngle = math::SinCos<Real>;
using Angle = BasicAngle<double>;

template<class Real = double>
HOST_DEVICE BasicAngle<Real> polar_angle(Same<Real> one_minus_cos) {
  Real const w = math::clamp(one_minus_cos, Real(0), Real(2));
  return {math::root(w * (2 - w)), 1 - w};
}

/// The angle of what remains of the `incoming` momentum when `emitted` leaves at `angle`.
template<class Real = double>
HOST_DEVICE BasicAngle<Real> recoil_angle(Same<Real> incoming, Same<Real> emitted,
                                          BasicAngle<Real> angle) {
  Real const across = -emitted * angle.sin;
  Real const forward = math::fma(-emitted, angle.cos, incoming);
  Real const length = math::root(math::fma(across, across, forward * forward));
  if (length == 0) return {0, 1};
  Real const inverse = math::divide(1, length);
  return {across * inverse, forward * inverse};
}

/// Two unit vectors perpendicular to a direction and to each other (Duff et al., 2017).
template<class Real>
class BasicFrame {
 public:
  HOST_DEVICE explicit BasicFrame(Vec3<Real> d) {
    Real const sign = math::copysign(Real(1), d.z);
    Real const a = math::divide(-1, sign + d.z);
    Real const b = d.x * d.y * a;
    first_ = {math::fma(sign * d.x, d.x * a, Real(1)), sign * b, -sign * d.x};
    second_ = {b, math::fma(d.y, d.y * a, sign), -d.y};
  }

  /// The perpendicular at an azimuth, given in turns.
  [[nodiscard]] HOST_DEVICE Vec3<Real> across(Real turns) const {
    auto const [sine, cosine] = math::sincos_azimuth(turns);
    return along(cosine * first_, sine, second_);
  }

 private:
  Vec3<Real> first_{};
  Vec3<Real> second_{};
};
using Frame = BasicFrame<double>;

/// `direction`, turned by `angle` towards the perpendicular `across`.
template<class Real = double>
HOST_DEVICE Vec3<Real> turned(Vec3<Real> direction, Vec3<Real> across, BasicAngle<Real> angle) {
  return renormalized(along(angle.cos * direction, angle.sin, across));
}

template<class Real = double>
HOST_DEVICE Vec3<Real> isotropic_direction(Same<Real> u, Same<Real> turns) {
  auto const polar = polar_angle<Real>(2 * u);
  auto const [sine, cosine] = math::sincos_azimuth(turns);
  return {polar.sin * cosine, polar.sin * sine, polar.cos};
}

/// One product of a two-body final state. Conservation gives the other.
template<class Real>
struct Emission {
  Real energy;         ///< Kinetic.
  Real one_minus_cos;  ///< Not the cosine: this keeps small angles.
};

}  // namespace shower
