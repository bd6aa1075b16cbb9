#include "physics/atom/element.hpp"

#include <array>

#include "core/math.hpp"
#include "materials/material.hpp"

namespace shower {

Element make_element(int z) {
  // The Thomas-Fermi atom fails below boron.
  constexpr std::array light_elastic = {5.3104, 4.7935, 4.7402, 4.7112};
  constexpr std::array light_inelastic = {5.9173, 5.6125, 5.5377, 5.4728};
  double const log_z = math::log<double>(z);
  return {static_cast<double>(z),
          log_z,
          math::exp(-log_z / 3),
          coulomb_correction(z),
          z < 5 ? light_elastic.at(z - 1) : math::log(184.15) - log_z / 3,
          z < 5 ? light_inelastic.at(z - 1) : math::log(1194.0) - 2 * log_z / 3};
}

}  // namespace shower
