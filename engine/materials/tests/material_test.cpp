#include "materials/material.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "core/error.hpp"
#include "core/units.hpp"
#include "materials/nist.hpp"

namespace shower {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using units::eV;

MaterialRecipe mixture(double density, std::vector<std::pair<char const*, double>> const& parts) {
  MaterialRecipe recipe;
  recipe.name = "sample";
  recipe.density = density;
  for (auto const& [symbol, fraction] : parts) {
    recipe.ingredients.push_back(find_nist_element(symbol).value());
    recipe.ingredients.back().mass_fraction = fraction;
  }
  return recipe;
}

DensityEffect effect_of(MaterialRecipe const& recipe) {
  return make_material(recipe).density_effect;
}

DensityEffect nist_effect(char const* name) { return effect_of(find_nist_material(name).value()); }

void expect_shifted(DensityEffect const& actual, DensityEffect const& base, double shift) {
  EXPECT_NEAR(actual.c, base.c + shift, 1e-9);
  EXPECT_NEAR(actual.x0, base.x0 + shift / std::log(100), 1e-9);
  EXPECT_NEAR(actual.x1, base.x1 + shift / std::log(100), 1e-9);
  EXPECT_NEAR(actual.a, base.a, 1e-9);
  EXPECT_EQ(actual.power, base.power);
  EXPECT_EQ(actual.delta0, base.delta0);
}

TEST(Material, MeanAtomicNumberIsWeightedByAtoms) {
  EXPECT_NEAR(make_material(find_nist_material("G4_WATER").value()).mean_z, 10.0 / 3, 1e-7);
}

TEST(Material, FractionsAreScaledToSumToOne) {
  // Geant4 11.4.2 gives these for the same recipe.
  Material const material = make_material(mixture(2, {{"Si", 0.4}, {"O", 0.4}}));
  EXPECT_NEAR(material.electron_density, 6.0131038e23, 1e17);
  EXPECT_NEAR(material.radiation_length, 13.327908, 1e-5);
  EXPECT_NEAR(material.mean_excitation_energy / eV, 128.13987, 1e-4);
}

TEST(Material, RepeatedElementsMergeAndAbsentOnesVanish) {
  Material const material = make_material(mixture(7, {{"Fe", 0.25}, {"O", 0}, {"Fe", 0.75}}));
  ASSERT_EQ(material.elements.size(), 1);
  EXPECT_DOUBLE_EQ(material.electron_density,
                   make_material(mixture(7, {{"Fe", 1}})).electron_density);
}

TEST(Material, ZeroDensityIsTheThinnestVacuum) {
  Material const material = make_material(mixture(0, {{"H", 1}}));
  EXPECT_EQ(material.density, 1e-25);
  EXPECT_TRUE(std::isfinite(material.radiation_length));
}

TEST(Material, CoulombCorrectionMatchesItsSeries) {
  for (int const z : {1, 26, 82, 92}) {
    double const a = std::pow(z / 137.035999, 2);
    double sum = 0;
    for (double n = 1; n < 1e4; ++n) sum += a / (n * (n * n + a));
    EXPECT_NEAR(coulomb_correction(z), sum, 2e-4 * sum) << z;
  }
}

TEST(Material, RefusesUnphysicalRecipes) {
  std::vector<std::pair<char const*, std::function<void(MaterialRecipe&)>>> const faults{
      {"no elements", [](auto& recipe) { recipe.ingredients.clear(); }},
      {"density is -1", [](auto& recipe) { recipe.density = -1; }},
      {"density is nan", [](auto& recipe) { recipe.density = NAN; }},
      {"density is inf", [](auto& recipe) { recipe.density = INFINITY; }},
      {"temperature is 0", [](auto& recipe) { recipe.temperature = 0; }},
      {"pressure is -2", [](auto& recipe) { recipe.pressure = -2; }},
      {"excitation energy is -1", [](auto& recipe) { recipe.mean_excitation_energy = -1; }},
      {"atomic number is 0", [](auto& recipe) { recipe.ingredients[0].z = 0; }},
      {"atomic number is 101", [](auto& recipe) { recipe.ingredients[0].z = 101; }},
      {"molar mass is 0", [](auto& recipe) { recipe.ingredients[0].molar_mass = 0; }},
      {"fraction is -1", [](auto& recipe) { recipe.ingredients[0].mass_fraction = -1; }},
      {"fractions is 0", [](auto& recipe) { recipe.ingredients[0].mass_fraction = 0; }}};
  for (auto const& [cause, spoil] : faults) {
    MaterialRecipe recipe = mixture(7, {{"Fe", 1}});
    spoil(recipe);
    EXPECT_THAT([&] { make_material(recipe); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("'sample'"), HasSubstr(cause))));
  }
}

TEST(DensityEffect, ATabulatedNameHoldsAtAnyDensity) {
  MaterialRecipe recipe = mixture(3, {{"H", 0.11}, {"O", 0.89}});
  recipe.name = "G4_WATER";
  Material const material = make_material(recipe);
  EXPECT_DOUBLE_EQ(material.mean_excitation_energy, 75 * eV);
  EXPECT_EQ(material.density_effect.c, 3.5017);
}

TEST(DensityEffect, AnElementsRowShiftsWithDensity) {
  expect_shifted(effect_of(mixture(7.874 / 2, {{"Fe", 1}})), nist_effect("G4_Fe"), std::log(2));
}

TEST(DensityEffect, AnElementsRowNeedsNineAtomsInTen) {
  expect_shifted(effect_of(mixture(7.874, {{"Fe", 0.98}, {"C", 0.02}})), nist_effect("G4_Fe"), 0);
  EXPECT_EQ(effect_of(mixture(7.874, {{"Fe", 0.97}, {"C", 0.03}})).power, 3);
}

TEST(DensityEffect, LiquidArgonTakesTheGeneralFormula) {
  Material const argon = make_material(mixture(1.396, {{"Ar", 1}}));
  double const plasma_energy = 28.816 * eV * std::sqrt(1.396 * 18 / 39.9477);
  EXPECT_NEAR(argon.density_effect.c, 1 + 2 * std::log(188 * eV / plasma_energy), 1e-4);
  EXPECT_EQ(argon.density_effect.x0, 0.2);
  EXPECT_EQ(argon.density_effect.x1, 3);
}

TEST(DensityEffect, AThinMaterialOfUnstatedPhaseIsAGas) {
  EXPECT_EQ(effect_of(mixture(0.01, {{"N", 0.5}, {"O", 0.5}})).x1, 4);
  EXPECT_EQ(effect_of(mixture(0.011, {{"N", 0.5}, {"O", 0.5}})).x1, 2);
}

TEST(DensityEffect, HydrogenAndHeliumHaveTheirOwnShapes) {
  EXPECT_EQ(effect_of(mixture(0.07, {{"H", 1}})).power, 5.949);
  EXPECT_EQ(effect_of(mixture(1e-6, {{"H", 1}})).power, 4.754);
  EXPECT_EQ(effect_of(mixture(1e-6, {{"He", 1}})).power, 3.297);
}

TEST(DensityEffect, OnlyAGasShiftsWithPressureAndTemperature) {
  for (auto const& [name, shift] : {std::pair{"G4_AIR", -std::log(8)}, {"G4_WATER", 0}}) {
    MaterialRecipe recipe = find_nist_material(name).value();
    recipe.pressure *= 4;
    recipe.temperature /= 2;
    expect_shifted(effect_of(recipe), nist_effect(name), shift);
  }
}

TEST(DensityEffect, AStatedExcitationEnergyShiftsTheCurve) {
  MaterialRecipe recipe = mixture(1.396, {{"Ar", 1}});
  DensityEffect const unstated = effect_of(recipe);
  recipe.mean_excitation_energy = 94 * eV;
  EXPECT_EQ(make_material(recipe).mean_excitation_energy, 94 * eV);
  expect_shifted(effect_of(recipe), unstated, -2 * std::log(2));
}

TEST(DensityEffect, CorrectionFollowsItsThreeBranches) {
  DensityEffect const effect{.c = 4, .x0 = 0, .x1 = 3, .a = 0.15, .power = 3, .delta0 = 0.05};
  EXPECT_NEAR(effect.correction(0.1), 0.05 / 100, 1e-12);
  EXPECT_NEAR(effect.correction(10), std::log(100) - 4 + 0.15 * 8, 1e-12);
  EXPECT_NEAR(effect.correction(1e4), std::log(1e8) - 4, 1e-12);
}

TEST(DensityEffect, AnInsulatorsCorrectionIsContinuous) {
  DensityEffect const water = nist_effect("G4_WATER");
  for (double const x : {water.x0, water.x1}) {
    EXPECT_NEAR(water.correction(std::pow(10, x - 1e-9)), water.correction(std::pow(10, x + 1e-9)),
                1e-7);
  }
}

}  // namespace
}  // namespace shower
