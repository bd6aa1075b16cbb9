#include "geant4/offload/geometry/transforms.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace shower::g4 {
namespace {

double skew_of(Matrix3<double> const& matrix) {
  Matrix3<double> const square = matrix * matrix.transposed();
  Matrix3<double> const one;
  return std::max({max_component(abs(square.x - one.x)), max_component(abs(square.y - one.y)),
                   max_component(abs(square.z - one.z))});
}

/// So that a turn by a right angle only permutes the axes.
Vec3d snapped(Vec3d row) {
  auto const whole = [](double entry) { return math::abs(entry) < 1e-14 ? 0 : entry; };
  row = {whole(row.x), whole(row.y), whole(row.z)};
  double const largest = max_component(abs(row));
  if (math::abs(row.x) + math::abs(row.y) + math::abs(row.z) > largest) return row;
  return {row.x / largest, row.y / largest, row.z / largest};
}

}  // namespace

model::Transform Rectifier::operator()(model::Transform transform, std::string const& name) {
  // CLHEP's HepRotation::rotateAxes takes axes that are square to 0.001.
  constexpr double most_skew = 3e-3;
  Matrix3<double>& matrix = transform.rotation;
  if (matrix == Matrix3<double>{}) return transform;
  double const skew = skew_of(matrix);
  if (!(skew < most_skew)) {
    throw InputError(
        "the matrix of '{}' is no rotation or reflection; to stretch, use G4ScaledSolid",
        plain_name(name));
  }
  skew_ = std::max(skew_, skew);
  // Each pass squares the error (Bjorck and Bowie, 1971).
  for (double left = skew; left > 1e-15; left *= left) {
    Matrix3<double> const cube = matrix * matrix.transposed() * matrix;
    matrix = {1.5 * matrix.x - 0.5 * cube.x, 1.5 * matrix.y - 0.5 * cube.y,
              1.5 * matrix.z - 0.5 * cube.z};
  }
  matrix = {snapped(matrix.x), snapped(matrix.y), snapped(matrix.z)};
  return transform;
}

}  // namespace shower::g4
