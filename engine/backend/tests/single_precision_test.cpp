// Single precision against double, where floats are known to fail. Each runs on a GPU too, whose
// functions are other ones, if there is one.

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "backend/cpu/cpu_worker.hpp"
#include "backend/run.hpp"
#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"

namespace shower {
namespace {

using units::GeV;
using units::keV;
using units::MeV;
using units::mm;
using units::TeV;

/// Stands for a CPU that steps floats one at a time, as a GPU does.
constexpr Mode without_packs = Mode::mixed;

Scores run_without_packs(model::Detector const& detector, Problem const& problem) {
  Demands demands;
  demands.precision = Precision::single_precision;
  shower::Setup const setup(detector, problem, 1, demands);
  Primaries primaries(problem.beam);
  Totals totals(setup.world().cell_count);
  transport_on_cpu(setup, {}, {.stepper = no_stepper}, primaries, totals);
  return totals.score(detector, problem.beam);
}

class SinglePrecision : public testing::TestWithParam<Mode> {
 protected:
  void SetUp() override {
    if (GetParam() != Mode::gpu) return;
    if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  }

  static Scores run_single(model::Detector const& detector, Problem const& problem,
                           std::uint64_t slots = 100'000) {
    RunOptions options;
    options.mode = GetParam();
    options.track_slots = slots;
    options.precision = Precision::single_precision;
    Scores scores = GetParam() == without_packs ? run_without_packs(detector, problem)
                                                : run(detector, problem, options).scores;
    // In either precision, about one fast primary in 70,000 leaves a track circling in a vacuum.
    EXPECT_EQ(scores.lost_tracks, scores.looper_tracks);
    EXPECT_LE(scores.looper_tracks, 2);
    auto const primaries = static_cast<double>(problem.beam.primaries());
    EXPECT_LT(scores.worst_energy_imbalance,
              1e-5 * (problem.beam.energy + 1) * std::ceil(primaries / 251));
    return scores;
  }

  /// Within 0.5% for each material, beyond four standard errors.
  static void expect_as_in_double(model::Detector const& detector, Problem const& problem) {
    Scores const single = run_single(detector, problem);
    Scores const expected = run(detector, problem, {}).scores;
    EXPECT_NE(single.digest, expected.digest);
    for (auto const& [name, deposit] : expected.deposit_by_material) {
      Estimate const& found = single.deposit_by_material.at(name);
      double const error = std::hypot(found.sem.value(), deposit.sem.value());
      EXPECT_NEAR(found.mean, deposit.mean, 0.005 * deposit.mean + 4 * error) << name;
    }
  }
};

TEST_P(SinglePrecision, GivesTheDepositsOfDoubleInDetectors) {
  for (char const* const name : {"testem3-composite", "simple-cms", "solenoid-collider"}) {
    SCOPED_TRACE(name);
    expect_as_in_double(catalogue_detector(name), mixed_beam(300 * MeV, 900));
    expect_as_in_double(catalogue_detector(name), precise(mixed_beam(300 * MeV, 300)));
  }
}

TEST_P(SinglePrecision, GivesTheDepositsOfDoubleFromKeVToTeV) {
  Scene scene;
  std::size_t const foil = scene.box("foil", "G4_W", {9, 9, 0.3});
  std::size_t const gas = scene.box("gas", "G4_Ar", {10, 10, 5}, {placed(foil, {0, 0, 1})});
  scene.box("world", "G4_Galactic", {11, 11, 11}, {placed(gas, {0, 0, 0})});
  for (double const energy : {2 * keV, 88 * keV, 2 * electron_mass<>, 3 * GeV, 1 * TeV}) {
    SCOPED_TRACE(energy);
    Problem problem = mixed_beam(energy, 6000);
    problem.beam.direction = Vec3d{0, 0.1, 1};
    expect_as_in_double(scene.detector, problem);
    expect_as_in_double(scene.detector, precise(problem));
  }
}

TEST_P(SinglePrecision, KeepsFastTracksStraightInTheThinnestGases) {
  for (double const density : {1e-5, 1e-12, 2e-20}) {
    SCOPED_TRACE(density);
    Scene scene;
    std::size_t const target = scene.box("target", "G4_Si", {0.1 * mm, 0.1 * mm, 0.1 * mm});
    scene.box("world", "G4_AIR", {1e3, 1e3, 1e3}, {placed(target, {300, 0, 400})});
    MaterialRecipe thin = find_nist_material("G4_AIR").value();
    thin.density = density;
    scene.detector.materials.back() = make_material(thin);
    Problem const problem = gun(Particle::electron, 1 * TeV, {0, 0, 0}, {3, 0, 4}, 2000);
    // 0.25 mm of silicon take about 90 keV.
    EXPECT_GT(run_single(scene.detector, problem).deposit_by_volume.at("target").mean, 75 * keV);
    expect_as_in_double(scene.detector, problem);
  }
}

TEST_P(SinglePrecision, GivesThinLayersFarAwayTheSameDeposits) {
  std::vector<Scores> scores;
  for (double const distance : {0.0, 1e4}) {
    Scene scene;
    std::vector<model::Placement> layers;
    // The gap between them is less than a float's step at 100 m.
    for (auto const& [name, z] : {std::pair("first", 0.0), std::pair("second", 0.102 * mm)}) {
      layers.push_back(
          placed(scene.box(name, "G4_Si", {1, 1, 0.05 * mm}), {distance, 0, distance + z}));
    }
    scene.box("world", "G4_Galactic", {2e4, 2e4, 2e4}, layers);
    Problem problem =
        gun(Particle::electron, 2 * MeV, {distance, 0, distance - 0.01}, {0, 0, 1}, 4000);
    problem.field = {0, 0.1, 1};
    scores.push_back(run_single(scene.detector, problem));
  }
  for (char const* const name : {"first", "second"}) {
    Estimate const& near = scores[0].deposit_by_volume.at(name);
    EXPECT_NEAR(scores[1].deposit_by_volume.at(name).mean, near.mean, 0.1 * near.sem.value());
  }
}

TEST_P(SinglePrecision, GivesOneDigestWithAnyBuffers) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  Problem const problem = mixed_beam(10 * GeV, 6);
  EXPECT_EQ(run_single(detector, problem, 200).digest, run_single(detector, problem).digest);
}

INSTANTIATE_TEST_SUITE_P(Cpu, SinglePrecision, testing::Values(Mode::cpu));
TEST(SinglePacks, GiveOneDigestOnAnyThreads) {
  RunOptions options;
  options.precision = Precision::single_precision;
  std::set<std::string> digests;
  for (int const threads : {1, 3}) {
    options.threads = threads;
    digests.insert(
        run(catalogue_detector("simple-cms"), mixed_beam(50 * MeV, 200), options).scores.digest);
  }
  EXPECT_EQ(digests.size(), 1);
}

INSTANTIATE_TEST_SUITE_P(Floats, SinglePrecision, testing::Values(without_packs));
INSTANTIATE_TEST_SUITE_P(Gpu, SinglePrecision, testing::Values(Mode::gpu));

}  // namespace
}  // namespace shower
