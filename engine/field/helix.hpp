#pragma once

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

/// A uniform magnetic field, in the frame of a track's volume.
template<class Real>
struct BasicField {
  Vec3<Real> axis;  ///< Unit.
  Real strength;    ///< In MeV/cm: momentum times curvature. 0 for no field.
};
using Field = BasicField<double>;

/// In tesla. A weaker field counts as none: it turns 1 keV by under a nanoradian in a kilometre.
inline constexpr double least_field = 1e-16;

HOST_DEVICE Field make_field(Vec3d tesla) {
  double const size = norm(tesla);
  if (size < least_field) return {{0, 0, 1}, 0};
  return {(1 / size) * tesla, magnetic_rigidity * size};
}

template<class Real>
HOST_DEVICE BasicField<Real> field_cast(Field const& field) {
  return {vec3_cast<Real>(field.axis), static_cast<Real>(field.strength)};
}

/// Where a curve has led, from its start.
template<class Real>
struct BasicAdvance {
  Vec3<Real> displacement;
  Vec3<Real> direction;
};
using Advance = BasicAdvance<double>;

/// The exact path of one charge and momentum in a uniform field.
template<class Real>
class BasicHelix {
 public:
  /// `momentum` is negative for a negative charge.
  HOST_DEVICE BasicHelix(BasicField<Real> const& field, Real momentum) : axis_(field.axis) {
    Real const inverse = math::divide(1, field.strength * momentum);
    rate_ = field.strength * field.strength * inverse;
    inverse_rate_ = momentum * momentum * inverse;
  }

  [[nodiscard]] HOST_DEVICE BasicAdvance<Real> follow(Vec3<Real> direction, Real length) const {
    // Half angles keep 1 - cos accurate.
    auto const [half_sin, half_cos] = math::sincos_turns(length * rate_ * Real(0.25 / pi<>));
    Real const sine = 2 * half_sin * half_cos;
    Real const versine = 2 * half_sin * half_sin;
    Vec3<Real> const parallel = dot(direction, axis_) * axis_;
    Vec3<Real> const across = direction - parallel;
    Vec3<Real> const inward = cross(direction, axis_);
    return {along(along(length * parallel, sine * inverse_rate_, across), versine * inverse_rate_,
                  inward),
            along(along(direction, -versine, across), sine, inward)};
  }

  /// The cosine of the angle to the field.
  [[nodiscard]] HOST_DEVICE Real pitch(Vec3<Real> direction) const { return dot(direction, axis_); }
  /// The path over which the direction turns by one radian about the field.
  [[nodiscard]] HOST_DEVICE Real radian_length() const { return math::abs(inverse_rate_); }

  /// No point of an arc is farther than this from its chord.
  [[nodiscard]] HOST_DEVICE Real sagitta_bound(Real length) const {
    return Real(0.125) * length * length * math::abs(rate_);
  }

 private:
  Vec3<Real> axis_;
  Real rate_;  ///< Radians per length.
  Real inverse_rate_;
};
using Helix = BasicHelix<double>;

}  // namespace shower
