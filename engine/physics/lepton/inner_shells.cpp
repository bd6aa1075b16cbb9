#include "physics/lepton/inner_shells.hpp"

#include <algorithm>
#include <functional>

#include "core/math.hpp"
#include "materials/atomic_data.hpp"
#include "materials/material.hpp"

namespace shower {

InnerShells::InnerShells(Material const& material) {
  double electrons = 0;
  double levels = 0;
  for (auto const& [z, atoms] : material.elements) {
    for (Subshell const& shell : photoelectric_subshells(z)) {
      Oscillator const oscillator{math::log(shell.binding_energy), atoms * shell.electrons};
      electrons += oscillator.share;
      levels += oscillator.share * oscillator.level;
      oscillators_.push_back(oscillator);
    }
  }
  for (auto& [level, share] : oscillators_) {
    level -= levels / electrons;
    share /= electrons;
  }
  std::ranges::stable_sort(oscillators_, std::greater(), &Oscillator::level);
}

double InnerShells::correction(double logarithm) const {
  double sum = 0;
  for (auto const& [level, share] : oscillators_) {
    if (level <= logarithm) break;
    sum += share * (level - logarithm);
  }
  return sum;
}

}  // namespace shower
