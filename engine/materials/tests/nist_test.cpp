#include "materials/nist.hpp"

#include <gtest/gtest.h>

#include <set>

#include "materials/elements.hpp"

namespace shower {
namespace {

TEST(Nist, FindsElementsBySymbol) {
  auto const iron = find_nist_element("Fe");
  ASSERT_TRUE(iron);
  EXPECT_EQ(iron->z, 26);
  EXPECT_NEAR(iron->molar_mass, 55.845, 0.001);
  EXPECT_EQ(iron->mass_fraction, 1);
}

TEST(Nist, FindsNothingUnderAnUnknownName) {
  for (char const* name : {"", "fe", "Md", "G4_Fe"}) EXPECT_FALSE(find_nist_element(name)) << name;
  for (char const* name : {"", "Fe", "G4_water", "G4_WATE"}) {
    EXPECT_FALSE(find_nist_material(name)) << name;
  }
}

TEST(Nist, ListsEveryElementInOrder) {
  ASSERT_EQ(std::ssize(natural_elements()), max_atomic_number);
  int z = 0;
  for (NaturalElement const& element : natural_elements()) {
    EXPECT_EQ(element.z, ++z);
    EXPECT_EQ(find_nist_element(element.symbol).value().z, z);
    // Bloch's rule: about 10 eV for each electron, and up to twice that in light atoms.
    EXPECT_GT(element.mean_excitation_energy, 8.5e-6 * z) << element.symbol;
    EXPECT_LT(element.mean_excitation_energy, 21e-6 * z) << element.symbol;
  }
}

TEST(Nist, EveryMaterialIsWholeAndUnique) {
  std::set<std::string> names;
  for (MaterialRecipe const& recipe : nist_materials()) {
    SCOPED_TRACE(recipe.name);
    names.insert(recipe.name);
    double total = 0;
    for (Ingredient const& ingredient : recipe.ingredients) total += ingredient.mass_fraction;
    EXPECT_NEAR(total, 1, 1e-8);
    Material const material = make_material(recipe);
    EXPECT_GT(material.radiation_length, 0);
    EXPECT_LT(material.density_effect.x0, material.density_effect.x1);
  }
  EXPECT_EQ(names.size(), 309);
  EXPECT_EQ(nist_materials().size(), 309);
}

TEST(Nist, KeepsTheConditionsOfTheVacuum) {
  MaterialRecipe const vacuum = find_nist_material("G4_Galactic").value();
  EXPECT_EQ(vacuum.phase, Phase::gas);
  EXPECT_EQ(vacuum.density, 1e-25);
  EXPECT_EQ(vacuum.temperature, 2.73);
  EXPECT_NEAR(vacuum.pressure * 101325, 3e-18, 1e-27);
}

}  // namespace
}  // namespace shower
