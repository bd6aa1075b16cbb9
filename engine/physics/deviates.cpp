#include "physics/deviates.hpp"

#include "core/units.hpp"
#include "physics/quadrature.hpp"

namespace shower {
namespace {

/// The x beyond which the normal distribution has `probability`, by Newton's method on its log.
double tail_point(double probability, double x) {
  for (int pass = 0; pass < 3; ++pass) {
    // Mills's ratio: the tail over the density.
    double const ratio =
        integrate([&](double t) { return math::exp(-t * (x + t / 2)); }, 0, 24 / (3 + x), 3);
    x += ratio * (math::log(ratio / (probability * math::sqrt(2 * pi<>))) - x * x / 2);
  }
  return x;
}

}  // namespace

template<class Real>
BasicNormalTable<Real>::BasicNormalTable() {
  // Each parabola passes through Chebyshev's three nodes, which evens out its error over the cell.
  double const reach = math::sqrt(3.0) / 4;
  double x = 0;
  for (int row = row_count - 1; row >= 0; --row) {
    auto const point_at = [&](double fraction) {
      double const low = Grid::node(first_cell + row);
      return x = tail_point(math::lerp(low, Grid::node(first_cell + row + 1), fraction), x);
    };
    double const last = point_at(0.5 + reach);
    double const middle = point_at(0.5);
    double const first = point_at(0.5 - reach);
    double const slope = (last - first) / (2 * reach);
    double const bend = (first + last - 2 * middle) / (2 * reach * reach);
    rows_[row] = {Real(middle - slope / 2 + bend / 4), Real(slope - bend), Real(bend)};
  }
}

template class BasicNormalTable<double>;
template class BasicNormalTable<float>;

}  // namespace shower
