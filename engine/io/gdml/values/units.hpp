#pragma once

#include <span>
#include <string_view>

#include "core/units.hpp"

namespace shower::gdml {

/// Expressions are evaluated in Geant4's units: mm, ns, MeV, the positron's charge, kelvin and
/// mole.
namespace geant4 {
inline constexpr double cm = 10;
inline constexpr double meter = 1000;
inline constexpr double second = 1e9;
inline constexpr double degree = pi<> / 180;
inline constexpr double eV = 1e-6;
inline constexpr double joule = eV / 1.602176634e-19;
inline constexpr double kilogram = joule * second * second / (meter * meter);
inline constexpr double gram = kilogram / 1000;
inline constexpr double gram_per_cm3 = gram / (cm * cm * cm);
inline constexpr double pascal = joule / (meter * meter * meter);
inline constexpr double atmosphere = 101325 * pascal;
}  // namespace geant4

enum class Dimension {
  length,
  angle,
  density,
  molar_mass,
  energy,
  temperature,
  pressure,
  other,
  symbol  ///< Any other that an attribute may name, and an expression may not.
};

struct Unit {
  std::string_view name;
  Dimension dimension;
  double value;  ///< In Geant4's units.
};

/// The names that unit attributes and expressions may use.
std::span<Unit const> known_units();

}  // namespace shower::gdml
