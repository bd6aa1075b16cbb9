// Compares with results of Geant4 11.4.2.

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "materials/atomic_data.hpp"
#include "materials/nist.hpp"

namespace shower {
namespace {

class ReferenceMaterial : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    auto const path =
        std::filesystem::path(SHOWERBENCH_SOURCE_DIR "/engine/tests/data/geant4/tables") /
        (GetParam() + ".json");
    std::ifstream file(path);
    ASSERT_TRUE(file) << "cannot open " << path;
    reference = nlohmann::json::parse(file);
    material = make_material(find_nist_material(GetParam()).value());
  }

  nlohmann::json reference;
  Material material;
};

void expect_same(double actual, nlohmann::json const& object, char const* key) {
  double const expected = object.at(key);
  EXPECT_NEAR(actual, expected, 1e-6 * std::abs(expected)) << key;
}

TEST_P(ReferenceMaterial, Properties) {
  expect_same(material.density, reference, "density");
  expect_same(material.electron_density, reference, "electron_density");
  expect_same(material.radiation_length, reference, "radiation_length");
  expect_same(material.mean_excitation_energy, reference, "mean_excitation_energy");
  auto const& elements = reference.at("elements");
  ASSERT_EQ(material.elements.size(), elements.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    expect_same(material.elements[i].z, elements[i], "Z");
    expect_same(material.elements[i].atom_density, elements[i], "atom_density");
  }
}

TEST_P(ReferenceMaterial, DensityEffect) {
  auto const& expected = reference.at("density_effect");
  expect_same(material.density_effect.c, expected, "C");
  expect_same(material.density_effect.x0, expected, "x0");
  expect_same(material.density_effect.x1, expected, "x1");
  expect_same(material.density_effect.a, expected, "a");
  expect_same(material.density_effect.power, expected, "m");
  expect_same(material.density_effect.delta0, expected, "delta0");
}

// Geant4 uses fits to a later evaluation, EPICS2017, hence the 3%.
TEST_P(ReferenceMaterial, PhotoelectricCrossSection) {
  std::vector<double> const energies = reference.at("energy");
  std::vector<double> const expected = reference.at("gamma").at("cross_section").at("phot");
  ASSERT_FALSE(energies.empty());
  for (std::size_t i = 0; i < energies.size(); ++i) {
    double total = 0;
    for (auto const& [z, atom_density] : material.elements) {
      for (Subshell const& subshell : photoelectric_subshells(z)) {
        total += atom_density * subshell.cross_section(energies[i]);
      }
    }
    EXPECT_NEAR(total, expected.at(i), 0.03 * expected.at(i)) << energies[i] << " MeV";
  }
}

INSTANTIATE_TEST_SUITE_P(Geant4, ReferenceMaterial,
                         testing::Values("G4_AIR", "G4_Fe", "G4_POLYSTYRENE", "G4_Pb", "G4_PbWO4",
                                         "G4_Si", "G4_WATER", "G4_lAr"),
                         [](auto const& test) { return test.param; });

}  // namespace
}  // namespace shower
