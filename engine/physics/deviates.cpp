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

NormalTable::NormalTable() {
  double end = 0;
  for (int row = row_count - 1; row >= 0; --row) {
    double const low = Grid::node(first_cell + row);
    double const middle = tail_point((low + Grid::node(first_cell + row + 1)) / 2, end);
    double const start = tail_point(low, middle);
    rows_[row] = {start, 4 * middle - 3 * start - end, 2 * (start + end) - 4 * middle};
    end = start;
  }
}

}  // namespace shower
