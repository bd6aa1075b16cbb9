#include "benchmarks/benchmarks.hpp"
#include "physics/atom/tsai.hpp"
#include "physics/lepton/annihilation.hpp"
#include "physics/lepton/fluctuations.hpp"
#include "physics/lepton/ionisation.hpp"
#include "physics/photon/compton.hpp"
#include "physics/photon/pair_production.hpp"
#include "physics/scattering/urban_deflection.hpp"

namespace shower {
namespace {

using units::GeV, units::keV, units::MeV, units::TeV;

void add_photon_samplers(Element const& element, double lpm_energy) {
  add_over_energies("sample/compton", 10 * keV, GeV,
                    [](double energy, Rng& rng) { return sample_compton(energy, rng); });
  add_over_energies("sample/photoelectron_angle", 10 * keV, 10 * MeV,
                    [](double energy, Rng& rng) { return sample_sauter(energy, rng); });
  auto const pair = [&element, lpm_energy](double energy, Rng& rng) {
    return sample_pair(element, energy, lpm_energy, rng);
  };
  add_over_energies("sample/pair", 2 * MeV, 100 * GeV, pair);
  add_over_energies("sample/pair_lpm", 100 * GeV, TeV, pair);
}

void add_lepton_samplers(RadiatingAtom const& atom, double cut) {
  for (Particle const lepton : {Particle::electron, Particle::positron}) {
    std::string const name(particle_names.at(static_cast<std::size_t>(lepton)));
    add_over_energies("sample/knock_on/" + name, 3 * cut, 10 * GeV, [=](double energy, Rng& rng) {
      return sample_knock_on(lepton, energy, cut, rng);
    });
    auto const radiate = [=](double energy, Rng& rng) {
      return sample_bremsstrahlung(atom, lepton, energy, rng);
    };
    add_over_energies("sample/bremsstrahlung/" + name, MeV, bremsstrahlung_table_limit, radiate);
    add_over_energies("sample/bremsstrahlung_lpm/" + name, bremsstrahlung_table_limit, TeV,
                      radiate);
  }
  add_over_energies("sample/tsai_angle", MeV, 10 * GeV,
                    [](double energy, Rng& rng) { return sample_tsai(energy, rng); });
  add_over_energies("sample/annihilation", 10 * keV, GeV,
                    [](double energy, Rng& rng) { return sample_annihilation(energy, rng); });
}

/// Steps of a tenth of the range.
void time_deflection(benchmark::State& state) {
  LeptonTables const& tables = crystal().electron;
  std::vector<ScatteringStep> steps;
  for (double const energy : random_energies(100 * keV, 100 * MeV)) {
    auto const start = tables.at(energy);
    double const end_energy = tables.energy_at(0.9 * start.range);
    steps.push_back({.path = 0.1 * start.range,
                     .energy = energy,
                     .end_energy = end_energy,
                     .lambda = start.lambda,
                     .end_lambda = tables.lambda(end_energy),
                     .least_path = units::um,
                     .thickness_factor = 1});
  }
  time_each(state, steps, [&](ScatteringStep const& step, Rng& rng) {
    auto const [pick, u, unused1, unused2] = uniform4<double>(rng);
    return pick_law(tables.urban(), step, pick).sample(u);
  });
}

}  // namespace

void add_sampler_benchmarks() {
  PhysicsView const& physics = crystal().view;
  MediumTables const& medium = crystal().medium;
  std::uint32_t const element = pick_element(physics, medium, Particle::electron, GeV, 0.5);

  add_over_energies("sample/uniform4", MeV, MeV,
                    [](double, Rng& rng) { return uniform4<double>(rng); });
  add_photon_samplers(physics.elements[element], medium.radiator.lpm_energy);
  add_lepton_samplers({physics.elements[element], physics.seltzer_berger[element], medium.radiator},
                      medium.electron_cut);
  add_over_energies("sample/loss_fluctuation", keV, MeV, [&](double mean, Rng& rng) {
    return sample_loss(*physics.normal, mean, medium.electron_cut, medium.excitation_energy, rng);
  });
  benchmark::RegisterBenchmark("sample/urban_deflection", time_deflection);
}

}  // namespace shower
