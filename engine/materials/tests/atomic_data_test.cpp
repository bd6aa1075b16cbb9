#include "materials/atomic_data.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <future>

#include "core/units.hpp"
#include "materials/nist.hpp"

namespace shower {
namespace {

bool strictly_ascending(std::span<double const> values) {
  return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
}

TEST(BremsstrahlungData, GridsSpanTheirRanges) {
  BremsstrahlungData const data = bremsstrahlung_data(82);
  EXPECT_EQ(data.energies.front(), units::keV);
  EXPECT_EQ(data.energies.back(), 10 * units::GeV);
  EXPECT_EQ(data.fractions.front(), 0);
  EXPECT_EQ(data.fractions.back(), 1);
  EXPECT_TRUE(strictly_ascending(data.energies));
  EXPECT_TRUE(strictly_ascending(data.fractions));
  EXPECT_EQ(data.chi.size(), data.energies.size() * data.fractions.size());
}

// Tsai's formula for complete screening is independent of the tables, and shows a misplaced row.
TEST(BremsstrahlungData, ApproachesCompleteScreening) {
  double const scale = 4 * fine_structure<> * std::pow(electron_radius, 2) / (1e-3 * units::barn);
  for (int z = 5; z <= max_atomic_number; ++z) {
    BremsstrahlungData const data = bremsstrahlung_data(z);
    auto const chi_at_10_gev = data.chi.last(data.fractions.size());
    double const screening = std::log(184.15 / std::cbrt(z)) - coulomb_correction(z) +
                             std::log(1194 / std::cbrt(z * z)) / z;
    for (int const node : {0, 10}) {
      double const y = data.fractions[node];
      double const expected =
          scale * ((4 * (1 - y) / 3 + y * y) * screening + (1 - y) * (1 + 1.0 / z) / 9);
      EXPECT_NEAR(chi_at_10_gev[node], expected, 0.03 * expected) << "Z " << z << ", k/T " << y;
    }
  }
}

TEST(Subshell, InterpolatesLogLogAndContinuesAsInverseEnergy) {
  Subshell const subshell{.binding_energy = 1,
                          .log_energies = {0, std::log(10), std::log(100)},
                          .log_cross_sections = {std::log(1e5), std::log(100), 0}};
  EXPECT_EQ(subshell.cross_section(0.999), 0);
  EXPECT_NEAR(subshell.cross_section(1), 1e5, 1e-6);
  EXPECT_NEAR(subshell.cross_section(2), 1e5 / 8, 1e-6);
  EXPECT_NEAR(subshell.cross_section(20), 25, 1e-9);
  EXPECT_NEAR(subshell.cross_section(100), 1, 1e-9);
  EXPECT_NEAR(subshell.cross_section(400), 0.25, 1e-9);
}

TEST(Subshell, EveryElementHasOrderedTablesFromItsEdges) {
  double previous_k_edge = 0;
  for (int z = 1; z <= max_atomic_number; ++z) {
    SCOPED_TRACE(z);
    auto const& subshells = photoelectric_subshells(z);
    ASSERT_FALSE(subshells.empty());
    EXPECT_TRUE(std::ranges::is_sorted(subshells, std::greater{}, &Subshell::binding_energy));
    EXPECT_GT(subshells.front().binding_energy, previous_k_edge);
    previous_k_edge = subshells.front().binding_energy;
    for (Subshell const& subshell : subshells) {
      ASSERT_EQ(subshell.log_energies.size(), subshell.log_cross_sections.size());
      EXPECT_TRUE(strictly_ascending(subshell.log_energies));
      EXPECT_NEAR(subshell.log_energies.back(), std::log(100 * units::GeV), 1e-9);
      EXPECT_GT(subshell.cross_section(subshell.binding_energy), 0);
      EXPECT_EQ(subshell.cross_section(std::nextafter(subshell.binding_energy, 0)), 0);
    }
  }
}

TEST(Subshell, HydrogenAtItsEdgeMatchesTheExactResult) {
  Subshell const& subshell = photoelectric_subshells(1).front();
  EXPECT_NEAR(subshell.binding_energy / units::eV, 13.606, 0.01);
  // 2^9 pi^2 alpha a0^2 / (3 e^4), with the Bohr radius a0 (Stobbe, 1930).
  double const bohr_radius = electron_radius / std::pow(fine_structure<>, 2);
  double const exact = 512 * std::pow(pi<> * bohr_radius, 2) * fine_structure<> / (3 * std::exp(4));
  EXPECT_NEAR(subshell.cross_section(subshell.binding_energy), exact, 1e-3 * exact);
}

TEST(Subshell, ThreadsShareOneDecoding) {
  auto const decode = [] { return photoelectric_subshells(92).data(); };
  std::vector<std::future<Subshell const*>> results(8);
  for (auto& result : results) result = std::async(std::launch::async, decode);
  for (auto& result : results) EXPECT_EQ(result.get(), decode());
}

}  // namespace
}  // namespace shower
