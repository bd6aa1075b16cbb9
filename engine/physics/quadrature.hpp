#pragma once

#include <array>
#include <utility>

namespace shower {

/// The integral of `f` by 8-point Gauss-Legendre on equal panels.
template<class Function>
double integrate(Function const& f, double low, double high, int panels) {
  constexpr std::array<std::pair<double, double>, 4> rule = {
      {{0.1834346424956498, 0.3626837833783620},
       {0.5255324099163290, 0.3137066458778873},
       {0.7966664774136267, 0.2223810344533745},
       {0.9602898564975363, 0.1012285362903763}}};
  double const half = (high - low) / (2 * panels);
  double sum = 0;
  for (int panel = 0; panel < panels; ++panel) {
    double const centre = low + (2 * panel + 1) * half;
    for (auto const& [offset, weight] : rule) {
      sum += weight * (f(centre - offset * half) + f(centre + offset * half));
    }
  }
  return sum * half;
}

}  // namespace shower
