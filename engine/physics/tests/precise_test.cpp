// The models of the list `precise`.

#include <gtest/gtest.h>

#include <map>

#include "physics/tests/media.hpp"
#include "physics/tests/statistics.hpp"

namespace shower {
namespace {

TestMedium precise_medium(std::string_view name) {
  return TestMedium(nist_material(name), 0.7 * units::mm, 100 * units::MeV,
                    {.list = PhysicsList::precise});
}

TEST(Choices, FollowTheirWeights) {
  std::vector<Choice> const choices = make_choices({{7, 1}, {8, 0}, {9, 6}, {10, 3}});
  constexpr int draws = 1000;
  std::map<std::uint32_t, int> counts;
  for (int i = 0; i < draws; ++i) ++counts[choose(choices.data(), 4, (i + 0.5) / draws)];
  EXPECT_EQ(counts, (std::map<std::uint32_t, int>{{7, 100}, {9, 600}, {10, 300}}));
}

/// Bearden and Burr, Rev. Mod. Phys. 39 (1967) 125.
TEST(Edges, AreTheMeasuredOnes) {
  for (auto const& [z, edge] : {std::pair{29, 8.979}, {53, 33.169}, {74, 69.525}, {82, 88.005}}) {
    Subshell const& shell = photoelectric_subshells(z).front();
    EXPECT_NEAR(shell.binding_energy / units::keV, edge, 0.002) << z;
    EXPECT_GT(photoelectric_cross_section(z, 1.0002 * edge * units::keV),
              4 * photoelectric_cross_section(z, 0.9998 * edge * units::keV));
  }
}

/// PENELOPE's oscillators, as Geant4 11.4 has them, give these over Bethe's formula.
TEST(InnerShells, AddToTheLossOfSlowElectronsInHeavyAtoms) {
  struct Case {
    std::string_view material;
    double energy;
    double ratio;
  };
  for (auto const& [name, energy, ratio] :
       {Case{"G4_Pb", 5, 1.126}, {"G4_Pb", 10, 1.062}, {"G4_W", 30, 1.013}, {"G4_Al", 10, 1.002}}) {
    Material const material = nist_material(name);
    auto const loss = [&, kinetic = energy * units::keV](PhysicsList list) {
      return MediumModel(material, 1, 1, {.list = list})
          .collision_loss(Particle::electron, kinetic);
    };
    EXPECT_NEAR(loss(PhysicsList::precise) / loss(PhysicsList::basic), ratio, 0.02)
        << name << energy;
  }
}

/// Goudsmit and Saunderson: the mean of each Legendre polynomial falls exponentially with the path.
TEST(Deflection, HasTheMomentsOfGoudsmitAndSaunderson) {
  auto const no_warp = [](double /*cell*/) { return WarpRow{{1, 0}, {0, 0}}; };
  for (double const screening : {1e-6, 1e-3, 0.03}) {
    auto const moment = [&](unsigned order) {
      return integral(
          [&](double w) { return (1 - std::legendre(order, 1 - w)) / math::square(w + screening); },
          0, 2);
    };
    for (double const depth : {0.003, 0.1, 1.0}) {
      Collisions<double> const collisions{depth / moment(1), screening, 1 / (2 + screening)};
      std::vector<double> const draws = draw([&](Rng& rng) {
        auto const [a, b, c, unused] = uniform4<double>(rng);
        return sample_deflection(collisions, no_warp, a, b, c);
      });
      for (unsigned const order : {1, 2, 4, 16}) {
        double const expected = -std::expm1(-collisions.strength * moment(order));
        EXPECT_TRUE(has_mean(
            draws, [&](double w) { return 1 - std::legendre(order, 1 - w); }, expected,
            (order == 1 ? 1e-4 : 0.03) * expected))
            << screening << ", " << depth << ", " << order;
      }
    }
  }
}

TEST(Deflection, HasTheTransportMeanFreePathWithMottsRatio) {
  TestMedium const gold = precise_medium("G4_Au");
  for (Particle const lepton : leptons) {
    for (double const energy : {0.01, 0.1, 1.0, 20.0}) {
      LeptonTables const tables = gold.tables(lepton);
      double const path = 0.1 * tables.at(energy).lambda;
      auto const deflect = [&](Rng& rng) {
        auto const [a, b, c, unused] = uniform4<double>(rng);
        return tables.deflection(energy, path, a, b, c);
      };
      EXPECT_TRUE(has_mean(deflect, -std::expm1(-0.1), 1e-3)) << name_of(lepton) << " " << energy;
    }
  }
}

/// McKinley and Feshbach's (1948) form holds for light nuclei.
TEST(MottsRatio, IsThatOfTheSecondBornApproximationInCarbon) {
  constexpr int one_mev = -2 * ElasticData::first_octave;
  double const beta = std::sqrt(beta_squared(1.0));
  for (Particle const lepton : leptons) {
    double const charge = (lepton == Particle::electron ? 6 : -6) / 137.036;
    for (int cell = 0; cell <= ElasticData::cell_count; ++cell) {
      double const sine = 1.0 * cell / ElasticData::cell_count;
      EXPECT_NEAR(elastic_data(6, lepton)[one_mev].ratios[cell],
                  1 - beta * beta * sine * sine + pi<> * charge * beta * sine * (1 - sine), 0.004);
    }
  }
}

/// The photons of many vacancies in lead's subshell of this index: their share by line, in 100 eV.
std::map<int, double> lines_of_lead(std::uint32_t subshell, RelaxationRule rule = {}) {
  TestMedium const lead = precise_medium("G4_Pb");
  AtomsView atoms = lead.view.atoms;
  atoms.rule = rule;
  constexpr int vacancies = 100'000;
  double const binding = atoms.shells[subshell].binding_energy;
  std::map<int, double> lines;
  repeat(vacancies, [&](Rng& rng) {
    double emitted = 0;
    double const left = follow_vacancy(
        atoms, subshell, binding, rng, [&](Particle particle, double energy, auto const& /*bits*/) {
          emitted += energy;
          if (particle == Particle::photon)
            lines[static_cast<int>(std::lround(energy / (100 * units::eV)))] += 1.0 / vacancies;
          return true;
        });
    ASSERT_NEAR(emitted + left, binding, 1e-12);
    ASSERT_GE(left, 0);
  });
  return lines;
}

double yield_above(std::map<int, double> const& lines, int lowest) {
  double sum = 0;
  for (auto const& [line, share] : lines) sum += line > lowest ? share : 0;
  return sum;
}

/// The yields are those of Krause, J. Phys. Chem. Ref. Data 8 (1979) 307.
TEST(Relaxation, GivesLeadItsLinesAndYields) {
  std::map<int, double> k_lines = lines_of_lead(0);
  EXPECT_NEAR(yield_above(k_lines, 600), 0.967, 0.01);
  EXPECT_NEAR(k_lines[728] / k_lines[750], 0.595, 0.015);
  EXPECT_NEAR(yield_above(lines_of_lead(3), 80), 0.36, 0.03);
}

TEST(Relaxation, PassesAVacancyOnByCosterKronigUnlessItEndsAtElectrons) {
  EXPECT_NEAR(yield_above(lines_of_lead(1), 80), 0.112 + 0.12 * 0.373 + 0.594 * 0.36, 0.04);
  EXPECT_NEAR(yield_above(lines_of_lead(1, {.electrons = false}), 80), 0.112, 0.02);
}

TEST(BoundComptonScattering, FollowsTheScatteringFunctionAndIsBroadened) {
  TestMedium const copper = precise_medium("G4_Cu");
  constexpr double energy = 60 * units::keV;
  auto const scatter = [&](Rng& rng) {
    return sample_bound_compton(copper.view.bound_electrons[0], copper.view.atoms, energy, rng);
  };
  auto const kept = [](double w) { return 1 / (1 + energy / m * w); };
  auto const density = [&](double w) {
    return math::square(kept(w)) * (kept(w) + 1 / kept(w) - w * (2 - w)) *
           scattering_function(29, energy * std::sqrt(w / 2));
  };
  EXPECT_TRUE(follows([&](Rng& rng) { return scatter(rng).photon.one_minus_cos; }, density, 0, 2));

  std::vector<double> shifts;  // Of photons that go back, from the line of an electron at rest.
  repeat(100'000, [&](Rng& rng) {
    auto const [photon, vacancy] = scatter(rng);
    ASSERT_LE(photon.energy +
                  (vacancy == no_index ? 0 : copper.view.atoms.shells[vacancy].binding_energy),
              energy);
    if (photon.one_minus_cos > 1.8)
      shifts.push_back(photon.energy / (energy * kept(photon.one_minus_cos)) - 1);
  });
  std::ranges::sort(shifts);
  EXPECT_NEAR(shifts[shifts.size() / 2], 0, 0.003);
  // Half of copper's electrons have under 2 atomic units of momentum along any axis, and a unit
  // shifts such a photon by 1.3%.
  EXPECT_NEAR(shifts[shifts.size() * 3 / 4] - shifts[shifts.size() / 4], 0.05, 0.015);
}

}  // namespace
}  // namespace shower
