#include "io/gdml/solids/angles.hpp"

#include <cmath>

#include "core/units.hpp"

namespace shower::gdml {
namespace {

/// For |x| <= 1: halves the angle three times, then sums the Taylor series.
double small_atan(double x) {
  for (int i = 0; i < 3; ++i) x /= 1 + math::sqrt(1 + x * x);
  double sum = 0;
  for (int n = 19; n >= 1; n -= 2) sum = 1.0 / n - x * x * sum;
  return 8 * x * sum;
}

}  // namespace

double to_turns(double radians) {
  double const turns = radians / (2 * pi<>);
  double const right_angle = std::round(4 * turns) / 4;
  return math::abs(turns - right_angle) <= 1e-12 ? right_angle : turns;
}

double azimuth(double radians) {
  double const turns = to_turns(radians);
  return 2 * pi<> * (turns - std::floor(turns));
}

math::SinCos<double> sincos(double radians) {
  return math::sincos_turns(std::fmod(to_turns(radians), 1.0));
}

double tan(double radians) {
  auto const [sine, cosine] = sincos(radians);
  return sine / cosine;
}

double atan2(double y, double x) {
  if (x == 0 && y == 0) return 0;
  if (math::abs(y) <= math::abs(x)) {
    return small_atan(y / x) + (x < 0 ? math::copysign(pi<>, y) : 0);
  }
  return math::copysign(pi<> / 2, y) - small_atan(x / y);
}

Matrix3<double> rotation_matrix(Vec3d radians) {
  auto const x = sincos(radians.x);
  auto const y = sincos(radians.y);
  auto const z = sincos(radians.z);
  Matrix3<double> const about_x{{1, 0, 0}, {0, x.cos, -x.sin}, {0, x.sin, x.cos}};
  Matrix3<double> const about_y{{y.cos, 0, y.sin}, {0, 1, 0}, {-y.sin, 0, y.cos}};
  Matrix3<double> const about_z{{z.cos, -z.sin, 0}, {z.sin, z.cos, 0}, {0, 0, 1}};
  return about_z * (about_y * about_x);
}

}  // namespace shower::gdml
