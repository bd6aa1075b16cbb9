#include "backend/run.hpp"

#include <gtest/gtest.h>

#include "backend/tests/problems.hpp"
#include "io/tests/reading.hpp"

namespace shower {
namespace {

using units::GeV;
using units::keV;
using units::MeV;

Scores run_on_cpu(model::Detector const& detector, Problem const& problem) {
  return run(detector, problem, {}).scores;
}

/// Each deposit is rounded to half a quantum, and a shower makes a few for each MeV.
double rounding(double energy) { return 1e-7 * MeV + 1e-9 * energy; }

TEST(Run, BalancesTheEnergyOfEachPrimary) {
  for (char const* const name : {"G4_H", "G4_WATER", "G4_PbWO4", "G4_U"}) {
    model::Detector const detector = cube_of(find_nist_material(name).value(), 5);
    for (double const energy : {1 * keV, 20 * keV, 1.03 * MeV, 30 * MeV, 2 * GeV}) {
      // Few enough that each is a group of its own.
      Scores const scores = run_on_cpu(detector, mixed_beam(energy, 60));
      EXPECT_LT(scores.worst_energy_imbalance, rounding(energy)) << name << " at " << energy;
      EXPECT_EQ(scores.lost_tracks, 0) << name << " at " << energy;
    }
  }
}

TEST(Run, ContainsAShowerOfTheHighestEnergy) {
  Scores const scores = run_on_cpu(cube_of(find_nist_material("G4_W").value(), 100),
                                   mixed_beam(max_primary_energy, 2));
  // Of the two primaries, one is a positron, which adds a mass of its own and an electron's.
  EXPECT_NEAR(scores.total_deposit.mean, max_primary_energy + electron_mass<>,
              rounding(max_primary_energy));
}

TEST(Run, AbandonsATrackThatCirclesInAThinGas) {
  MaterialRecipe gas = find_nist_material("G4_N").value();
  gas.density = 1e-16;
  Problem problem = mixed_beam(100 * MeV, 1);
  problem.beam.direction = Vec3d{1, 0, 0};
  Scores const scores = run_on_cpu(cube_of(gas, 100), problem);
  EXPECT_EQ(scores.lost_tracks, 1);
  EXPECT_NEAR(scores.lost_energy, 100 * MeV, 1 * keV);
}

TEST(Run, TakesInAGunThatGrazesTheFaceOfTheWorld) {
  model::Detector const water = cube_of(find_nist_material("G4_WATER").value(), 5);
  for (double const side : {-1.0, 1.0}) {
    Problem problem = mixed_beam(1 * MeV, 1);
    problem.beam.particles = {Particle::photon};
    problem.beam.position = {0, 0, 5 * side};
    problem.beam.direction = unit(Vec3d{1, 0, -0.005 * side});
    EXPECT_GT(run_on_cpu(water, problem).photon_steps, 0) << side;
  }
}

TEST(Run, GivesAnotherDigestForAnotherSeed) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  Problem problem = mixed_beam(100 * MeV, 3);
  std::string const digest = run_on_cpu(detector, problem).digest;
  ++problem.seed;
  EXPECT_NE(run_on_cpu(detector, problem).digest, digest);
}

TEST(Run, GivesOneDigestForTheHighestEnergyInTheSmallestBuffers) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  model::Detector const lead = cube_of(find_nist_material("G4_Pb").value(), 100);
  Problem const problem = mixed_beam(max_primary_energy, 1);
  RunOptions options;
  options.mode = Mode::gpu;
  std::string const expected = run(lead, problem, options).scores.digest;
  options.track_slots = 1;
  options.secondary_factor = 0.001;
  EXPECT_EQ(run(lead, problem, options).scores.digest, expected);
}

TEST(Run, SaysHowMuchMemoryTooManySlotsNeed) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  RunOptions options;
  options.mode = Mode::gpu;
  options.track_slots = 1'000'000'000'000;
  std::string const message =
      refusal([&] { run(catalogue_detector("testem15"), mixed_beam(1 * MeV, 1), options); });
  EXPECT_TRUE(says(message, " need "));
  EXPECT_TRUE(says(message, " GB free"));
}

class Digest : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] std::string digest(RunOptions const& options) const {
    return run(detector_, problem_, options).scores.digest;
  }

 private:
  model::Detector detector_ = catalogue_detector(GetParam());
  Problem problem_ = mixed_beam(300 * MeV, 300);
};

TEST_P(Digest, IsTheSameForAnyThreadsAndBatches) {
  RunOptions options;
  options.threads = 1;
  std::string const expected = digest(options);
  for (int const threads : {2, 8}) {
    options.threads = threads;
    options.primary_batch = 90 / threads;
    EXPECT_EQ(digest(options), expected) << threads << " threads";
  }
}

TEST_P(Digest, IsTheSameOnAGpuWithAnyBuffers) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  std::string const expected = digest({});
  for (Mode const mode : {Mode::gpu, Mode::gpu_sync, Mode::mixed}) {
    RunOptions options;
    options.mode = mode;
    EXPECT_EQ(digest(options), expected) << mode_names[static_cast<int>(mode)];
  }
  RunOptions cramped;
  cramped.mode = Mode::gpu;
  cramped.streams = 3;
  cramped.track_slots = 30000;
  cramped.secondary_factor = 0.05;
  EXPECT_EQ(digest(cramped), expected);
}

TEST_P(Digest, IsTheSameOnAGpuWhoseSortedQueuesAreFull) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  RunOptions options;
  options.navigator = Navigator::surfaces;  // Its kernels sort all the stepping queues.
  std::string const expected = digest(options);
  options.mode = Mode::gpu;
  options.track_slots = 1000;
  options.secondary_factor = 0.1;
  EXPECT_EQ(digest(options), expected);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Digest, testing::Values("testem3-composite", "simple-cms"));

}  // namespace
}  // namespace shower
