#pragma once

#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

/// A uniform magnetic field, in the frame of a track's volume.
struct Field {
  Vec3d axis;       ///< Unit.
  double strength;  ///< In MeV/cm: momentum times curvature. 0 for no field.
};

/// In tesla. A weaker field counts as none: it turns 1 keV by under a nanoradian in a kilometre.
inline constexpr double least_field = 1e-16;

HOST_DEVICE Field make_field(Vec3d tesla) {
  double const size = norm(tesla);
  if (size < least_field) return {{0, 0, 1}, 0};
  return {(1 / size) * tesla, magnetic_rigidity * size};
}

/// Where a curve has led, from its start.
struct Advance {
  Vec3d displacement;
  Vec3d direction;
};

/// The exact path of one charge and momentum in a uniform field.
class Helix {
 public:
  /// `momentum` is negative for a negative charge.
  HOST_DEVICE Helix(Field const& field, double momentum) : axis_(field.axis) {
    double const inverse = 1 / (field.strength * momentum);
    rate_ = field.strength * field.strength * inverse;
    inverse_rate_ = momentum * momentum * inverse;
  }

  [[nodiscard]] HOST_DEVICE Advance follow(Vec3d direction, double length) const {
    // Half angles keep 1 - cos accurate.
    auto const [half_sin, half_cos] = math::sincos_turns(length * rate_ * (0.25 / pi<>));
    double const sine = 2 * half_sin * half_cos;
    double const versine = 2 * half_sin * half_sin;
    Vec3d const parallel = dot(direction, axis_) * axis_;
    Vec3d const across = direction - parallel;
    Vec3d const inward = cross(direction, axis_);
    return {along(along(length * parallel, sine * inverse_rate_, across), versine * inverse_rate_,
                  inward),
            along(along(direction, -versine, across), sine, inward)};
  }

  /// The cosine of the angle to the field.
  [[nodiscard]] HOST_DEVICE double pitch(Vec3d direction) const { return dot(direction, axis_); }
  /// The path over which the direction turns by one radian about the field.
  [[nodiscard]] HOST_DEVICE double radian_length() const { return math::abs(inverse_rate_); }

  /// No point of an arc is farther than this from its chord.
  [[nodiscard]] HOST_DEVICE double sagitta_bound(double length) const {
    return 0.125 * length * length * math::abs(rate_);
  }

 private:
  Vec3d axis_;
  double rate_;  ///< Radians per length.
  double inverse_rate_;
};

}  // namespace shower
