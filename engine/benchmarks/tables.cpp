#include "benchmarks/benchmarks.hpp"

namespace shower {
namespace {

constexpr double lowest = 1 * units::keV;
constexpr double highest = 10 * units::GeV;

void time_inverse_range(benchmark::State& state) {
  LeptonTables const& tables = crystal().electron;
  std::vector<double> ranges;
  for (double const energy : random_energies(lowest, highest)) {
    ranges.push_back(tables.at(energy).range);
  }
  time_each(state, ranges, [&](double range, Rng&) { return tables.energy_at(range); });
}

void time_building(benchmark::State& state) {
  for ([[maybe_unused]] auto const iteration : state) {
    Crystal built;
    benchmark::DoNotOptimize(built.view);
  }
}

}  // namespace

void add_table_benchmarks() {
  PhysicsView const& physics = crystal().view;
  MediumTables const& medium = crystal().medium;
  LeptonTables const& electron = crystal().electron;

  add_over_energies("table/step_start", lowest, highest,
                    [&](double energy, Rng&) { return electron.at(energy); });
  add_over_energies("table/lepton_cross_section", lowest, highest, [&](double energy, Rng&) {
    return electron.rates(energy).annihilation(LeptonGrid::fraction(energy));
  });
  add_over_energies("table/photon_cross_section", lowest, highest, [&](double energy, Rng&) {
    return photon_row(physics, medium, energy).total(energy);
  });
  add_over_energies("table/pick_element", units::MeV, highest, [&](double energy, Rng& rng) {
    return pick_element(physics, medium, Particle::electron, energy, uniform4<double>(rng).a);
  });
  benchmark::RegisterBenchmark("table/inverse_range", time_inverse_range);
  benchmark::RegisterBenchmark("table/build", time_building)
      ->MeasureProcessCPUTime()
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace shower
