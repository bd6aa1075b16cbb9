#include "materials/material.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/error.hpp"
#include "core/math.hpp"
#include "core/units.hpp"
#include "materials/density_effect.hpp"
#include "materials/nist.hpp"

namespace shower {
namespace {

/// Geant4's vacuum, in g/cm^3. Anything thinner is raised to it.
constexpr double lowest_density = 1e-25;

double total_fraction(MaterialRecipe const& recipe) {
  double total = 0;
  for (Ingredient const& ingredient : recipe.ingredients) total += ingredient.mass_fraction;
  return total;
}

void validate(MaterialRecipe const& recipe) {
  auto const require = [&](bool holds, std::string_view what, double value, std::string_view rule) {
    if (holds && value < math::infinity<double>) return;
    throw InputError("material '{}': {} is {}, but must be {}", recipe.name, what, value, rule);
  };
  auto const require_positive = [&](std::string_view what, double value) {
    require(value > 0, what, value, "finite and positive");
  };
  auto const require_not_negative = [&](std::string_view what, double value) {
    require(value >= 0, what, value, "finite and not negative");
  };

  if (recipe.ingredients.empty()) throw InputError("material '{}' has no elements", recipe.name);
  require_not_negative("the density", recipe.density);
  require_positive("the temperature", recipe.temperature);
  require_positive("the pressure", recipe.pressure);
  require_not_negative("the mean excitation energy", recipe.mean_excitation_energy.value_or(0));
  for (auto const& [z, molar_mass, mass_fraction] : recipe.ingredients) {
    require(z >= 1 && z <= max_atomic_number, "an atomic number", z, "from 1 to 100");
    require_positive("a molar mass", molar_mass);
    require_not_negative("a mass fraction", mass_fraction);
  }
  require_positive("the sum of the mass fractions", total_fraction(recipe));
}

/// One entry for each element that is present. As in Geant4, the fractions are scaled to sum to 1.
std::vector<Constituent> constituents(MaterialRecipe const& recipe, double density) {
  double const total = total_fraction(recipe);
  std::vector<Constituent> elements;
  for (auto const& [z, molar_mass, mass_fraction] : recipe.ingredients) {
    if (mass_fraction == 0) continue;
    auto element = std::ranges::find(elements, z, &Constituent::z);
    if (element == elements.end()) element = elements.insert(element, {.z = z});
    element->atom_density += avogadro * density * (mass_fraction / total) / molar_mass;
  }
  return elements;
}

struct RadiationLogarithms {
  double elastic;
  double inelastic;
};

/// Tsai, Rev. Mod. Phys. 46 (1974) 815. The Thomas-Fermi model fails for the lightest atoms.
RadiationLogarithms radiation_logarithms(int z) {
  constexpr std::array<RadiationLogarithms, 4> light{
      {{5.31, 6.144}, {4.79, 5.621}, {4.74, 5.805}, {4.71, 5.924}}};
  if (z <= std::ssize(light)) return light[z - 1];
  double const log_z = math::log<double>(z);
  return {math::log(184.15) - log_z / 3, math::log(1194.0) - 2 * log_z / 3};
}

double radiation_length(std::vector<Constituent> const& elements) {
  double sum = 0;
  for (auto const& [z, atom_density] : elements) {
    auto const [elastic, inelastic] = radiation_logarithms(z);
    sum += atom_density * z * (z * (elastic - coulomb_correction(z)) + inelastic);
  }
  return 1 / (4 * fine_structure<> * math::square(electron_radius) * sum);
}

}  // namespace

std::array<Ingredient, 2> share_between_elements(double z, double molar_mass,
                                                 double mass_fraction) {
  auto const lower = static_cast<int>(z);
  double const upper_share = z - lower;
  return {{{lower, molar_mass, mass_fraction * (1 - upper_share)},
           {upper_share > 0 ? lower + 1 : lower, molar_mass, mass_fraction * upper_share}}};
}

Material make_material(MaterialRecipe const& recipe) {
  validate(recipe);
  Material material;
  material.name = recipe.name;
  material.density = math::max(recipe.density, lowest_density);
  material.elements = constituents(recipe, material.density);
  double atom_density = 0;
  for (Constituent const& element : material.elements) {
    atom_density += element.atom_density;
    material.electron_density += element.atom_density * element.z;
  }
  material.mean_z = material.electron_density / atom_density;
  material.radiation_length = radiation_length(material.elements);
  IonisationData const ionisation = derive_ionisation(recipe, material);
  material.mean_excitation_energy = ionisation.mean_excitation_energy;
  material.density_effect = ionisation.density_effect;
  return material;
}

double coulomb_correction(int z) {
  double const a = math::square(fine_structure<> * z);
  return a * (1 / (1 + a) + math::polynomial(a, 0.20206, -0.0369, 0.0083, -0.0020));
}

}  // namespace shower
