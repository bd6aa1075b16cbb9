#pragma once

#include <span>
#include <string_view>

namespace shower {

/// A chemical element of natural abundance.
struct NaturalElement {
  int z = 0;
  std::string_view symbol;
  double molar_mass = 0;  ///< g/mol.
  double mean_excitation_energy = 0;
};

/// In order of atomic number, from 1.
std::span<NaturalElement const> natural_elements();

}  // namespace shower
