#pragma once

#include "core/random.hpp"
#include "physics/octave_grid.hpp"

/// Deviates by inversion, so that each takes exactly one uniform number.
namespace shower {

HOST_DEVICE double exponential_deviate(double u) { return -math::log(u); }

/// The inverse of the normal distribution function, as parabolas over the tail's probability.
/// It is good to 1e-5.
class NormalTable {
 public:
  NormalTable();

  /// `u` is one of the generator's uniform numbers.
  HOST_DEVICE double operator()(double u) const {
    double const tail = math::min(u, 1 - u);
    Row const& row = rows_[Grid::cell(tail) - first_cell];
    return math::copysign(math::polynomial(Grid::fraction(tail), row.c0, row.c1, row.c2), u - 0.5);
  }

 private:
  using Grid = OctaveGrid<3>;
  static constexpr int first_cell = Grid::octave(-33);
  static constexpr int row_count = Grid::octave(-1) - first_cell;

  struct alignas(16) Row {
    double c0;
    double c1;
    double c2;
  };
  Row rows_[row_count]{};
};

/// For a mean of up to about 16.
HOST_DEVICE int poisson_deviate(double mean, double u) {
  // Both sides of the comparison are multiplied by count! e^mean, which leaves no division.
  double rest = u * math::exp(mean);
  double term = 1;
  double factor = 0;
  int count = 0;
  while (rest > term) {
    ++count;
    factor += 1;
    rest = (rest - term) * factor;
    term *= mean;
  }
  return count;
}

}  // namespace shower
