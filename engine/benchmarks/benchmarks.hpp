#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "materials/nist.hpp"
#include "physics/physics.hpp"

namespace shower {

void add_sampler_benchmarks();
void add_table_benchmarks();
void add_navigation_benchmarks(std::filesystem::path const& gdml);
void add_shower_benchmarks();

/// Inputs are drawn beforehand: too many for the branch predictor to learn, few enough to cache.
inline constexpr std::size_t input_count = 1 << 14;

/// Times `function(input, rng)`, over the inputs in turn.
template<class Input, class Function>
void time_each(benchmark::State& state, std::vector<Input> const& inputs,
               Function const& function) {
  std::uint64_t stream = 0;
  Rng rng(1, 0, stream);
  std::size_t i = 0;
  for ([[maybe_unused]] auto const iteration : state) {
    auto result = function(inputs[i], rng);
    benchmark::DoNotOptimize(result);
    if (++i == inputs.size()) i = 0;
  }
}

/// Uniform in the logarithm.
inline std::vector<double> random_energies(double low, double high) {
  std::uint64_t stream = 0;
  Rng rng(2, 0, stream);
  std::vector<double> energies(input_count);
  for (double& energy : energies) energy = low * math::pow(high / low, uniform4<double>(rng).a);
  return energies;
}

inline Material nist_material(std::string_view name) {
  return make_material(find_nist_material(name).value());
}

/// The tables of lead tungstate: a compound, with a heavy element's absorption edges.
struct Crystal {
  Material material = nist_material("G4_PbWO4");
  Physics physics{std::vector<MediumRequest>{{&material, 0.7 * units::mm, 0.7 * units::mm}},
                  units::TeV, 1};
  PhysicsView view = physics.view();
  MediumTables const& medium = view.media[0];
  LeptonTables electron{view, medium, Particle::electron};
};

inline Crystal const& crystal() {
  static Crystal const instance;
  return instance;
}

/// Adds a benchmark of `function(energy, rng)`, for energies from `low` to `high`.
template<class Function>
void add_over_energies(std::string const& name, double low, double high, Function function) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    time_each(state, random_energies(low, high), function);
  });
}

}  // namespace shower
