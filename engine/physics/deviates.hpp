#pragma once

#include "core/random.hpp"
#include "physics/tables/octave_grid.hpp"

/// Deviates by inversion, so that each takes exactly one uniform number.
namespace shower {

template<class Real = double>
HOST_DEVICE Real exponential_deviate(Same<Real> u) {
  // Short distances must come from the uniform numbers that a float resolves finely.
  if constexpr (Single<Real>) return -math::log1p(-u);
  return -math::log(u);
}

/// The inverse of the normal distribution function, as parabolas over the tail's probability.
/// It is good to 1e-5.
template<class Real>
class BasicNormalTable {
 public:
  BasicNormalTable();

  /// `u` is one of the generator's uniform numbers.
  HOST_DEVICE Real operator()(Real u) const {
    Real const tail = math::min(u, 1 - u);
    Row const& row = rows_[Grid::cell(tail) - first_cell];
    return interpolate(u, tail, row.c0, row.c1, row.c2);
  }

 private:
  template<class>
  friend class BasicNormalTable;

  template<class T>
  HOST_DEVICE static T interpolate(T u, T tail, T c0, T c1, T c2) {
    return math::copysign(math::polynomial(Grid::fraction(tail), c0, c1, c2), u - T(0.5));
  }

  using Grid = OctaveGrid<3>;
  static constexpr int first_cell = Grid::octave(-33);
  static constexpr int row_count = Grid::octave(-1) - first_cell;

  struct alignas(2 * sizeof(Real)) Row {
    Real c0;
    Real c1;
    Real c2;
  };
  Row rows_[row_count + 1]{};  ///< The last is for 1/2, to which a float may round.
};
using NormalTable = BasicNormalTable<double>;

/// For a mean of up to about 16.
template<class Real = double>
HOST_DEVICE CountFor<Real> poisson_deviate(Same<Real> mean, Same<Real> u) {
  // Both sides of the comparison are multiplied by count! e^mean, which leaves no division.
  Real rest = u * math::exp(mean);
  Real term = 1;
  CountFor<Real> count = 0;
  // Rounding may leave a float above all the terms. A lane that is done stays below them.
  for (Real number = 1; any(rest > term) && (!Single<Real> || all(number < 48)); number += 4) {
    for (int i = 0; i < 4; ++i) {  // A branch costs as much as a term.
      count += select(rest > term, CountFor<Real>(1), CountFor<Real>(0));
      rest = (rest - term) * (number + i);
      term *= mean;
    }
  }
  return count;
}

}  // namespace shower
