#include "backend/run.hpp"
#include "benchmarks/benchmarks.hpp"

namespace shower {
namespace {

constexpr int layer_count = 50;
constexpr double lead_thickness = 2.3 * units::mm;
constexpr double layer_thickness = 8 * units::mm;
constexpr double half_size = layer_count * layer_thickness / 2;

/// A cube of liquid argon with lead plates across x.
model::Detector sampling_calorimeter() {
  model::Detector detector{
      .materials = {nist_material("G4_Pb"), nist_material("G4_lAr")},
      .solids = {{"plate", model::Box{{lead_thickness / 2, half_size, half_size}}},
                 {"cube", model::Box{{half_size, half_size, half_size}}}},
      .volumes = {{"lead", 0, 0, {}, {}}, {"argon", 1, 1, {}, {}}}};
  for (int layer = 0; layer < layer_count; ++layer) {
    model::Placement& plate = detector.volumes.back().daughters.emplace_back();
    plate.transform.translation = {(layer + 0.5) * layer_thickness - half_size, 0, 0};
  }
  return detector;
}

/// An iteration is one new shower, timed without the set-up.
void time_showers(benchmark::State& state) {
  model::Detector const detector = sampling_calorimeter();
  Problem problem;
  problem.beam.particles = {Particle::electron};
  problem.beam.energy = 10 * units::GeV;
  problem.beam.position = {-half_size, 0, 0};
  problem.beam.direction = {1, 0, 0};
  problem.beam.per_event = 8;
  problem.field = {0, 0, static_cast<double>(state.range(0))};
  problem.physics.msc = state.range(1) != 0;
  RunOptions options;
  options.threads = 1;

  double steps = 0;
  while (state.KeepRunningBatch(static_cast<std::int64_t>(problem.beam.primaries()))) {
    RunReport const report = run(detector, problem, options);
    state.SetIterationTime(report.transport_seconds);
    steps += static_cast<double>(report.scores.charged_steps + report.scores.photon_steps);
    ++problem.seed;
  }
  state.counters["steps"] = {steps, benchmark::Counter::kAvgIterations};
}

}  // namespace

void add_shower_benchmarks() {
  benchmark::RegisterBenchmark("shower", time_showers)
      ->ArgNames({"field", "msc"})
      ->ArgsProduct({{0, 1}, {0, 1}})
      ->MeasureProcessCPUTime()
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace shower
