// The models and their tables, against each other and against results of Geant4 11.4.2.
// The comparisons print the worst deviation of each quantity.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "materials/atomic_data.hpp"
#include "physics/lepton/ionisation.hpp"
#include "physics/photon/pair_production.hpp"
#include "physics/scattering/urban_mean_free_path.hpp"
#include "physics/tests/media.hpp"

namespace shower {
namespace {

using namespace units;
using nlohmann::json;

constexpr std::array reference_names = {"G4_AIR",   "G4_Fe", "G4_POLYSTYRENE", "G4_Pb",
                                        "G4_PbWO4", "G4_Si", "G4_WATER",       "G4_lAr"};

constexpr double tolerance = 0.005;
/// Geant4 uses fits to a later evaluation, EPICS2017.
constexpr double photoelectric_tolerance = 0.03;
/// Geant4's own tables are off, by up to 25%, in their first five intervals above a threshold.
double const onset = std::pow(10, 5.0 / 14);

/// Keeps the worst relative deviation of each quantity, and judges those at the end.
class Comparison : public testing::Test {
 protected:
  /// Differences are relative to `expected`, or to `least_scale` if that is greater.
  void compare(std::string const& quantity, double actual, double expected,
               double allowed = tolerance, double least_scale = 0) {
    double const deviation =
        actual == expected ? 0 : (actual - expected) / std::max(expected, least_scale);
    Worst& worst = worst_[quantity];
    if (std::isnan(worst.deviation) || std::abs(deviation) < std::abs(worst.deviation)) return;
    worst = {deviation, allowed, material_, energy_};
  }

  /// Says where the next comparisons are made.
  void at(TestMedium const& test, double energy) {
    material_ = test.material.name;
    energy_ = energy;
  }

  void TearDown() override {
    EXPECT_TRUE(IsSkipped() || !worst_.empty());
    for (auto const& [quantity, worst] : worst_) {
      std::printf("%-48s %+8.4f%%  %s, %.4g MeV\n", quantity.c_str(), 100 * worst.deviation,
                  worst.material.c_str(), worst.energy);
      EXPECT_LE(std::abs(worst.deviation), worst.allowed) << quantity;
    }
  }

 private:
  struct Worst {
    double deviation = 0;
    double allowed = 0;
    std::string material;
    double energy = 0;
  };

  std::map<std::string, Worst> worst_;
  std::string material_;
  double energy_ = 0;
};

class Geant4Tables : public Comparison {
 protected:
  /// Calls `check(medium, energy, reference)` at each energy of each file. `reference(path)` is the
  /// value there.
  template<class Check>
  void for_each_point(Check const& check) {
    for (std::string const name : reference_names) {
      auto const path =
          std::filesystem::path(SHOWERBENCH_SOURCE_DIR "/engine/tests/data/geant4/tables") /
          (name + ".json");
      std::ifstream file(path);
      ASSERT_TRUE(file) << "cannot open " << path;
      json const data = json::parse(file);
      TestMedium const test(nist_material(name), data.at("range_cut"));
      for (std::size_t i = 0; i < data.at("energy").size(); ++i) {
        double const energy = data.at("energy").at(i);
        at(test, energy);
        check(test, energy, [&](std::string const& pointer) -> double {
          json const& entry = data.at(json::json_pointer("/" + pointer));
          return entry.is_array() ? entry.at(i) : entry;
        });
      }
    }
  }
};

TEST_F(Geant4Tables, ProductionCuts) {
  for_each_point([&](TestMedium const& test, double, auto const& reference) {
    compare("electron cut", test.medium.electron_cut, reference("energy_cut/e-"));
    compare("photon cut", test.medium.radiator.cut, reference("energy_cut/gamma"));
  });
}

// Geant4's `cross_section` comes straight from its models: it raises a cut of 990 eV to 1 keV, and
// lacks the factor that joins the two models of bremsstrahlung.
TEST_F(Geant4Tables, LeptonModels) {
  for_each_point([&](TestMedium const& test, double energy, auto const& reference) {
    MediumModel const& model = test.model;
    Radiator const radiator = make_radiator(test.material, std::max(model.radiator().cut, keV));
    for (Particle const lepton : leptons) {
      std::string const name = name_of(lepton);
      compare(name + " collision loss", model.collision_loss(lepton, energy),
              reference(name + "/dedx_by_process/eIoni"));
      compare(name + " radiative loss", model.radiative_loss(lepton, energy),
              reference(name + "/dedx_by_process/eBrem"));
      compare(name + " transport mean free path",
              transport_mean_free_path(test.material, lepton, energy),
              reference(name + "/transport_mean_free_path"));

      double const raised =
          test.material.electron_density * ionisation_cross_section(lepton, energy, keV);
      compare(name + " ionisation",
              model.electron_cut() < keV ? raised : model.ionisation(lepton, energy),
              reference(name + "/cross_section/eIoni"));

      double unjoined = 0;
      for (auto const& [z, atoms] : test.material.elements) {
        unjoined +=
            atoms * bremsstrahlung_cross_section(
                        {make_element(z), make_seltzer_berger_table(z), radiator}, lepton, energy);
      }
      compare(name + " bremsstrahlung", unjoined, reference(name + "/cross_section/eBrem"));
      if (energy > onset * radiator.cut) {
        compare(name + " bremsstrahlung, joined", model.bremsstrahlung(lepton, energy),
                reference(name + "/cross_section_in_transport/eBrem"));
      }
    }
    compare("e+ annihilation", model.annihilation(Particle::positron, energy),
            reference("e+/cross_section/annihil"));
  });
}

TEST_F(Geant4Tables, LeptonTables) {
  for_each_point([&](TestMedium const& test, double energy, auto const& reference) {
    for (Particle const lepton : leptons) {
      std::string const name = name_of(lepton);
      auto const start = test.tables(lepton).at(energy);
      compare(name + " stopping power", start.stopping_power, reference(name + "/dedx"));
      compare(name + " range", start.range, reference(name + "/range"));
      compare(name + " transport mean free path", start.lambda,
              reference(name + "/transport_mean_free_path"));
      auto const rates = test.lepton_rates(lepton, energy);
      if (energy > onset * test.ionisation_threshold(lepton)) {
        compare(name + " ionisation", rates.ionisation,
                reference(name + "/cross_section_in_transport/eIoni"));
      }
      if (energy > onset * test.medium.radiator.cut) {
        compare(name + " bremsstrahlung", rates.bremsstrahlung,
                reference(name + "/cross_section_in_transport/eBrem"));
      }
    }
    compare("e+ annihilation", test.lepton_rates(Particle::positron, energy).annihilation,
            reference("e+/cross_section/annihil"));
  });
}

TEST_F(Geant4Tables, Photons) {
  for_each_point([&](TestMedium const& test, double energy, auto const& reference) {
    auto const rates = test.photon_rates(energy);
    double const photoelectric = reference("gamma/cross_section/phot");
    compare("photoelectric, model", test.model.photoelectric(energy), photoelectric,
            photoelectric_tolerance);
    compare("photoelectric, table", rates.photoelectric, photoelectric, photoelectric_tolerance);
    double const compton = reference("gamma/cross_section/compt");
    compare("Compton, model", test.model.compton(energy), compton);
    compare("Compton, table", rates.compton, compton);
    double const pair = reference("gamma/cross_section/conv");
    compare("pair production, model", test.model.pair_production(energy), pair);
    compare("pair production, table", rates.pair_production, pair);
  });
}

using Interpolation = Comparison;

// A cross section that begins at a threshold has no node there. Near it, the error is measured
// against the cross section at twice the threshold.
TEST_F(Interpolation, FollowsTheLeptonModels) {
  for (char const* const material : reference_names) {
    TestMedium const test(nist_material(material));
    MediumModel const& model = test.model;
    for (Particle const lepton : leptons) {
      std::string const name = name_of(lepton);
      double const knock_on = test.ionisation_threshold(lepton);
      double const cut = model.radiator().cut;
      for (double const energy : log_spaced(keV, TeV, 1501)) {
        at(test, energy);
        auto const start = test.tables(lepton).at(energy);
        compare(name + " stopping power", start.stopping_power,
                model.collision_loss(lepton, energy) + model.radiative_loss(lepton, energy));
        // The model has kinks at its tabulated energies, and a jump at 10 MeV.
        double const lambda = transport_mean_free_path(test.material, lepton, energy);
        if (energy < 25 * keV) {
          compare(name + " transport mean free path, below 25 keV", start.lambda, lambda, 0.015);
        } else if (LeptonGrid::cell(energy) != LeptonGrid::cell(10 * MeV)) {
          compare(name + " transport mean free path", start.lambda, lambda);
        }
        auto const rates = test.lepton_rates(lepton, energy);
        if (energy > 2 * knock_on) {
          compare(name + " ionisation", rates.ionisation, model.ionisation(lepton, energy));
        } else {
          compare(name + " ionisation, onset", rates.ionisation, model.ionisation(lepton, energy),
                  0.05, model.ionisation(lepton, 2 * knock_on));
        }
        if (energy > 2 * cut) {
          compare(name + " bremsstrahlung", rates.bremsstrahlung,
                  model.bremsstrahlung(lepton, energy));
        } else {
          compare(name + " bremsstrahlung, onset", rates.bremsstrahlung,
                  model.bremsstrahlung(lepton, energy), 0.05,
                  model.bremsstrahlung(lepton, 2 * cut));
        }
        compare(name + " annihilation", rates.annihilation, model.annihilation(lepton, energy));
      }
    }
  }
}

TEST_F(Interpolation, FollowsThePhotonModelsAcrossEdges) {
  for (char const* const material : reference_names) {
    TestMedium const test(nist_material(material));
    std::vector<double> energies = log_spaced(keV, TeV, 3001);
    std::vector<double> edges{pair_threshold, pair_fit_limit};
    for (Constituent const& element : test.material.elements) {
      for (Subshell const& shell : photoelectric_subshells(element.z)) {
        if (shell.binding_energy > keV) edges.push_back(shell.binding_energy);
      }
    }
    for (double const edge : edges)
      energies.insert(energies.end(), {edge * (1 - 1e-6), edge * (1 + 1e-6)});
    for (double const energy : energies) {
      at(test, energy);
      auto const rates = test.photon_rates(energy);
      compare("photoelectric", rates.photoelectric, test.model.photoelectric(energy));
      compare("Compton", rates.compton, test.model.compton(energy));
      compare("pair production", rates.pair_production, test.model.pair_production(energy),
              tolerance, test.model.pair_production(2 * pair_threshold));
    }
  }
}

// A step that loses 1% of the energy takes its loss from the inverse range, so the error of that
// loss is 100 times that of the round trip.
TEST_F(Interpolation, InvertsTheRange) {
  for (char const* const material : reference_names) {
    TestMedium const test(nist_material(material));
    for (Particle const lepton : leptons) {
      LeptonTables const tables = test.tables(lepton);
      for (double const energy : log_spaced(keV, TeV, 5003)) {
        at(test, energy);
        auto const start = tables.at(energy);
        compare("round trip", tables.energy_at(start.range), energy, 5e-5);
        double const path = 0.01 * energy / start.stopping_power;
        compare("loss of 1%", energy - tables.energy_at(start.range - path),
                path * tables.at(0.995 * energy).stopping_power);
      }
    }
  }
}

TEST_F(Interpolation, FollowsTheElementsShares) {
  for (char const* const material : {"G4_PbWO4", "G4_WATER", "G4_AIR"}) {
    TestMedium const test(nist_material(material));
    for (Particle const particle : {Particle::electron, Particle::positron, Particle::photon}) {
      double const lowest = particle == Particle::photon ? 2 * MeV : 8 * test.medium.radiator.cut;
      for (double const energy : log_spaced(lowest, TeV, 61)) {
        at(test, energy);
        constexpr int draws = 4000;
        std::map<double, double> shares;
        for (int i = 0; i < draws; ++i) {
          auto const picked =
              pick_element(test.view, test.medium, particle, energy, (i + 0.5) / draws);
          shares[test.view.elements[picked].z] += 1.0 / draws;
        }
        double total = 0;
        auto const& elements = test.material.elements;
        for (std::size_t i = 0; i < elements.size(); ++i)
          total += test.model.element_part(i, particle, energy);
        for (std::size_t i = 0; i < elements.size(); ++i) {
          compare(name_of(particle) + " element's share", shares[elements[i].z],
                  test.model.element_part(i, particle, energy) / total, 0.01, 1);
        }
      }
    }
  }
}

TEST_F(Interpolation, FollowsTheSubshellsShares) {
  for (char const* const material : reference_names) {
    TestMedium const test(nist_material(material));
    for (double const energy : log_spaced(keV, TeV, 401)) {
      at(test, energy);
      ShellShare const* const shells =
          test.view.shells + photon_row(test.view, test.medium, energy).shells;
      constexpr int draws = 2000;
      std::map<float, double> shares;
      for (int i = 0; i < draws; ++i) {
        shares[sample_shell(shells, (i + 0.5) / draws)->binding_energy] += 1.0 / draws;
      }
      EXPECT_LT(shares.rbegin()->first, energy);
      std::map<float, double> expected;
      double const total = test.model.photoelectric(energy);
      for (auto const& [z, atoms] : test.material.elements) {
        for (Subshell const& shell : photoelectric_subshells(z)) {
          expected[static_cast<float>(shell.binding_energy)] +=
              atoms * shell.cross_section(energy) / total;
        }
      }
      for (auto const& [binding_energy, share] : expected) {
        // Cross sections change quickly above the M edges of heavy atoms.
        bool const soft = energy < 10 * keV;
        compare(soft ? "subshell's share, below 10 keV" : "subshell's share",
                shares[binding_energy], share, soft ? 0.05 : 0.02, 1);
      }
    }
  }
}

/// What transport relies on in any medium.
testing::AssertionResult is_sane(TestMedium const& test) {
  // Where even hard photons count as continuous loss, the energy is exponential in the range.
  double const round_trip = test.medium.radiator.cut < 100 * MeV ? 1e-4 : 5e-3;
  auto const positive = [](double x) { return x > 0 && std::isfinite(x); };
  std::array<double, 2> last_range{};
  for (double const energy : log_spaced(tracking_cut, TeV, 1201)) {
    auto const failure = [&](char const* what) {
      return testing::AssertionFailure()
             << test.material.name << ", " << energy << " MeV: " << what;
    };
    for (Particle const lepton : leptons) {
      LeptonTables const tables = test.tables(lepton);
      auto const start = tables.at(energy);
      if (!positive(start.lambda)) return failure("mean free path");
      if (!positive(start.stopping_power)) return failure("stopping power");
      double& last = last_range.at(static_cast<std::size_t>(lepton));
      if (!positive(start.range - std::exchange(last, start.range))) return failure("range");
      if (!(std::abs(tables.energy_at(start.range) / energy - 1) < round_trip))
        return failure("inverse range");
      double const floor = tables.energy_at(0);
      if (!(floor >= lowest_table_energy && floor < 0.2 * keV))
        return failure("energy at no range");
      if (!positive(tables.lambda(std::max(energy / 16, floor))))
        return failure("mean free path at the end of a step");
      if (!positive(tables.rates(energy).thickness_factor(LeptonGrid::fraction(energy))))
        return failure("thickness factor");
      for (double const kept : {1.0, 0.97, 0.93, 0.9, 0.87, 0.83, 0.8}) {
        auto const [radiation, ionisation, annihilation] = test.lepton_rates(lepton, kept * energy);
        double const rounding = 1e-12 * start.bound;
        if (!(std::min({radiation, ionisation, annihilation}) >= -rounding)) return failure("rate");
        if (!(radiation + ionisation + annihilation <= start.bound + rounding))
          return failure("bound");
      }
      if (!std::isfinite(start.bound)) return failure("bound");
    }
  }
  for (double const energy : log_spaced(100 * eV, TeV + pair_threshold, 1201)) {
    auto const [photoelectric, compton, pair] = test.photon_rates(energy);
    bool const converts = energy < pair_threshold ? pair == 0 : pair >= 0;
    if (!positive(photoelectric) || !(compton >= 0) || !converts ||
        !positive(photoelectric + compton + pair)) {
      return testing::AssertionFailure()
             << test.material.name << ", photons of " << energy << " MeV: " << photoelectric << " "
             << compton << " " << pair;
    }
  }
  return testing::AssertionSuccess();
}

TEST(Tables, AreSaneForEveryElement) {
  for (int z = 1; z <= max_atomic_number; ++z) {
    // Condensed and gaseous in turn, since the cuts of a gas are the lowest that there are.
    MaterialRecipe const recipe{.name = "Z = " + std::to_string(z),
                                .density = z % 2 == 0 ? 0.15 * z : 1e-3,
                                .ingredients = {{z, z == 1 ? 1 : 2.4 * z, 1}},
                                .mean_excitation_energy = {}};
    EXPECT_TRUE(is_sane(TestMedium(make_material(recipe))));
  }
}

TEST(Tables, AreSaneForCompoundsAndAnyCut) {
  for (char const* const name : {"G4_lH2", "G4_He", "G4_AIR", "G4_PbWO4", "G4_U"}) {
    for (double const range_cut : {nm, 10 * um, 10 * cm, 1e7 * cm}) {
      EXPECT_TRUE(is_sane(TestMedium(nist_material(name), range_cut))) << range_cut << " cm";
    }
  }
  MaterialRecipe thin = find_nist_material("G4_AIR").value();
  thin.density = 2 * vacuum_density;
  EXPECT_TRUE(is_sane(TestMedium(make_material(thin))));
}

TEST(Tables, DependOnNeitherTheHighestEnergyNorOtherMedia) {
  TestMedium const alone(nist_material("G4_PbWO4"), 0.07, 20 * MeV);
  Material const water = nist_material("G4_WATER");
  Material const vacuum = nist_material("G4_Galactic");
  std::array const requests = {MediumRequest{&water, 0.1, 0.1}, MediumRequest{&vacuum, 0.1, 0.1},
                               MediumRequest{&alone.material, 0.07, 0.07}};
  Physics const physics(requests, 10 * GeV, 3);
  PhysicsView const view = physics.view();
  EXPECT_FALSE(view.media[0].vacuum);
  EXPECT_TRUE(view.media[1].vacuum);
  auto const values = [](PhysicsView const& all, MediumTables const& medium, double energy) {
    PhotonRow const& row = photon_row(all, medium, energy);
    std::vector<double> read{
        row.total(energy), sample_shell(all.shells + row.shells, 0.9)->binding_energy,
        all.elements[pick_element(all, medium, Particle::photon, energy, 0.5)].z};
    for (Particle const lepton : leptons) {
      LeptonTables const tables(all, medium, lepton);
      auto const start = tables.at(energy);
      read.insert(read.end(),
                  {start.lambda, start.stopping_power, start.range, start.bound,
                   tables.energy_at(start.range), tables.rates(energy).annihilation(0.5),
                   all.elements[pick_element(all, medium, lepton, energy, 0.5)].z});
    }
    return read;
  };
  for (double const energy : log_spaced(keV, 20 * MeV, 200)) {
    ASSERT_EQ(values(view, view.media[2], energy), values(alone.view, alone.medium, energy))
        << energy << " MeV";
  }
}

TEST(Tables, RefuseAnExcitationEnergyThatLeavesNoStoppingPower) {
  MaterialRecipe recipe = find_nist_material("G4_WATER").value();
  recipe.mean_excitation_energy = 78 * keV;
  EXPECT_THAT([&] { TestMedium const test(make_material(recipe)); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("G4_WATER")));
}

}  // namespace
}  // namespace shower
