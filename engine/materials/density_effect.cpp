#include "materials/density_effect.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/math.hpp"
#include "core/units.hpp"
#include "materials/elements.hpp"
#include "materials/embedded.hpp"
#include "materials/text_table.hpp"

namespace shower {
namespace {

constexpr double two_ln10 = 4.605170185988092;
constexpr double normal_temperature = 293.15;  // Kelvin.

/// A row of Sternheimer, Berger and Seltzer, At. Data Nucl. Data Tables 30 (1984) 261.
struct Fit {
  std::string_view name;
  int z = 0;  ///< 0 unless the row stands for an element.
  double density = 0;
  double mean_excitation_energy = 0;
  DensityEffect effect;
};

Fit read_fit(TextRow row) {
  return {.name = row.word(),
          .z = static_cast<int>(row.number()),
          .density = row.number(),
          .mean_excitation_energy = row.number() * units::eV,
          .effect = {.c = row.number(),
                     .x0 = row.number(),
                     .x1 = row.number(),
                     .a = row.number(),
                     .power = row.number(),
                     .delta0 = row.number()}};
}

template<class Key>
Fit const* find_fit(Key Fit::*column, Key value) {
  static auto const fits = read_table(embedded::density_effect(), read_fit);
  auto const fit = std::ranges::find(fits, value, column);
  return fit == fits.end() ? nullptr : &*fit;
}

/// Moves the curve along log(beta gamma), as a change of density or of excitation energy does.
DensityEffect shifted(DensityEffect effect, double shift) {
  effect.c += shift;
  effect.x0 += shift / two_ln10;
  effect.x1 += shift / two_ln10;
  return effect;
}

bool is_gas(MaterialRecipe const& recipe) {
  return recipe.phase == Phase::unstated ? recipe.density <= 0.01 : recipe.phase == Phase::gas;
}

bool is_pure(Material const& material, int z) {
  return material.elements.size() == 1 && material.elements.front().z == z;
}

/// Bragg's rule: the geometric mean over the electrons.
double average_excitation_energy(Material const& material) {
  double sum = 0;
  for (auto const& [z, atom_density] : material.elements) {
    sum += atom_density * z * math::log(natural_elements()[z - 1].mean_excitation_energy);
  }
  return math::exp(sum / material.electron_density);
}

/// The fit of the element with over 90% of the atoms, if its density is within a factor of e.
std::optional<DensityEffect> dominant_element_effect(Material const& material) {
  double const atom_density = material.electron_density / material.mean_z;
  auto const dominant = std::ranges::max(material.elements, {}, &Constituent::atom_density);
  Fit const* const fit = find_fit(&Fit::z, dominant.z);
  if (!fit || dominant.atom_density <= 0.9 * atom_density) return std::nullopt;
  double const shift = math::log(fit->density / material.density);
  if (math::abs(shift) > 1) return std::nullopt;
  return shifted(fit->effect, shift);
}

DensityEffect condensed_effect(Material const& material, double c, double excitation_energy) {
  if (is_pure(material, 1)) return {.c = c, .x0 = 0.425, .x1 = 2, .power = 5.949};
  if (excitation_energy < 100 * units::eV) {
    return {.c = c, .x0 = c < 3.681 ? 0.2 : 0.326 * c - 1.0, .x1 = 2, .power = 3};
  }
  return {.c = c, .x0 = c < 5.215 ? 0.2 : 0.326 * c - 1.5, .x1 = 3, .power = 3};
}

DensityEffect gas_effect(Material const& material, double c) {
  if (is_pure(material, 1)) return {.c = c, .x0 = 1.837, .x1 = 3, .power = 4.754};
  if (is_pure(material, 2)) return {.c = c, .x0 = 2.191, .x1 = 3, .power = 3.297};
  struct Band {
    double largest_c, x0, x1;
  };
  constexpr std::array<Band, 6> bands{
      {{10, 1.6, 4}, {10.5, 1.7, 4}, {11, 1.8, 4}, {11.5, 1.9, 4}, {12.25, 2, 4}, {13.804, 2, 5}}};
  for (auto const& [largest_c, x0, x1] : bands) {
    if (c <= largest_c) return {.c = c, .x0 = x0, .x1 = x1, .power = 3};
  }
  return {.c = c, .x0 = 0.326 * c - 2.5, .x1 = 5, .power = 3};
}

/// The general formula of Sternheimer and Peierls, Phys. Rev. B 3 (1971) 3681. It leaves `a` unset.
DensityEffect general_effect(Material const& material, double excitation_energy, bool gas) {
  double const plasma_energy =
      hbar_c * math::sqrt(4 * pi<> * material.electron_density * electron_radius);
  double const c = 1 + 2 * math::log(excitation_energy / plasma_energy);
  return gas ? gas_effect(material, c) : condensed_effect(material, c, excitation_energy);
}

/// The parameters before any stated conditions: by name, else by element, else by formula.
IonisationData provisional_ionisation(MaterialRecipe const& recipe, Material const& material) {
  if (Fit const* const fit = find_fit(&Fit::name, std::string_view(recipe.name))) {
    return {fit->mean_excitation_energy, fit->effect};
  }
  double const energy = average_excitation_energy(material);
  if (auto const effect = dominant_element_effect(material)) return {energy, *effect};
  return {energy, general_effect(material, energy, is_gas(recipe))};
}

}  // namespace

IonisationData derive_ionisation(MaterialRecipe const& recipe, Material const& material) {
  auto [energy, effect] = provisional_ionisation(recipe, material);
  if (is_gas(recipe)) {
    effect = shifted(effect, -math::log(recipe.pressure * normal_temperature / recipe.temperature));
  }
  // An insulator's correction starts from 0 at x0, which fixes `a` even where it is tabulated.
  if (effect.delta0 == 0) {
    effect.a = (effect.c - two_ln10 * effect.x0) / math::pow(effect.x1 - effect.x0, effect.power);
  }
  // As in Geant4, a stated energy of 0 counts as none.
  if (double const stated = recipe.mean_excitation_energy.value_or(0); stated > 0) {
    return {stated, shifted(effect, 2 * math::log(stated / energy))};
  }
  return {energy, effect};
}

Material compressed(Material material, double factor) {
  material.density *= factor;
  material.electron_density *= factor;
  material.radiation_length /= factor;
  for (Constituent& element : material.elements) element.atom_density *= factor;
  material.density_effect = shifted(material.density_effect, -math::log(factor));
  return material;
}

double DensityEffect::correction(double beta_gamma) const {
  EXPECT(beta_gamma > 0);
  double const x = 2 * math::log(beta_gamma) / two_ln10;
  if (x < x0) return delta0 * math::exp(two_ln10 * (x - x0));
  double const asymptote = two_ln10 * x - c;
  return x < x1 ? asymptote + a * math::pow(x1 - x, power) : asymptote;
}

}  // namespace shower
