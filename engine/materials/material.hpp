#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace shower {

enum class Phase { unstated, solid, liquid, gas };

/// One element of a mixture.
struct Ingredient {
  int z = 0;
  double molar_mass = 0;  ///< g/mol.
  double mass_fraction = 0;
};

/// The two nearest elements share a Z that is not whole, which keeps Geant4's numbers of atoms and
/// of electrons. Of a whole one, the second has no mass.
std::array<Ingredient, 2> share_between_elements(double z, double molar_mass, double mass_fraction);

/// A material as a geometry file or the NIST table states it.
struct MaterialRecipe {
  std::string name;    ///< Without a `0x...` suffix.
  double density = 0;  ///< g/cm^3.
  std::vector<Ingredient> ingredients;
  Phase phase = Phase::unstated;
  double temperature = 293.15;  ///< Kelvin.
  double pressure = 1;          ///< Atmospheres.
  std::optional<double> mean_excitation_energy;
};

/// Sternheimer's parameters of the density effect.
struct DensityEffect {
  double c = 0;
  double x0 = 0;
  double x1 = 0;
  double a = 0;
  double power = 0;
  double delta0 = 0;

  /// The correction delta for a particle of momentum `beta_gamma` times its mass.
  [[nodiscard]] double correction(double beta_gamma) const;
};

struct Constituent {
  int z = 0;
  double atom_density = 0;  ///< Per cm^3.
};

/// What the physics needs to know of a material.
struct Material {
  std::string name;
  double density = 0;  ///< g/cm^3.
  std::vector<Constituent> elements;
  double electron_density = 0;  ///< Per cm^3.
  double mean_z = 0;            ///< Weighted by the number of atoms.
  double radiation_length = 0;
  double mean_excitation_energy = 0;
  DensityEffect density_effect;
  /// For a material that Geant4 derives from another: that one's density over its own. Geant4
  /// scales the base's tables, so they have the thresholds of a range cut so many times as long.
  double base_density_ratio = 1;
};

/// Derives a material's properties. Throws `InputError`, naming it, if the recipe is unphysical.
Material make_material(MaterialRecipe const& recipe);

/// The same matter, `factor` times as dense.
Material compressed(Material material, double factor);

/// The Coulomb correction of Davies, Bethe and Maximon (1954).
double coulomb_correction(int z);

}  // namespace shower
