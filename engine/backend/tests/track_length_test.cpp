#include <gtest/gtest.h>

#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"

namespace shower {
namespace {

TEST(TrackLengthScorer, GivesAStraightTrackTheThicknessOfEachVolume) {
  Scene scene;
  std::size_t const gas = scene.box("gas", "G4_He", {5, 5, 1.5});
  scene.box("world", "G4_Galactic", {9, 9, 9}, {placed(gas, {0, 0, 0})});
  Problem problem = gun(Particle::electron, 1000, {0, 0, -5}, {0, 0, 1}, 20);
  problem.physics = {.msc = false, .fluctuations = false, .range_cut = 1e6};
  problem.scores = {"track_length"};
  auto const lengths = run(scene.detector, problem, {}).scores.named.at(0).bins;
  EXPECT_NEAR(lengths.at("gas").mean, 3, 1e-6);
  EXPECT_NEAR(lengths.at("world").mean, 11, 1e-6);
}

/// The digest takes in the bins of each.
std::string digest_with_every_scorer(RunOptions const& options) {
  Problem problem = mixed_beam(1 * units::GeV, 12);
  for (ScorerRow const& row : scorer_rows) {
    if (!row.name.empty()) problem.scores.emplace_back(row.name);
  }
  return run(catalogue_detector("testem3-flat"), problem, options).scores.digest;
}

TEST(EveryScorer, HasTheSameBitsOnAnyThreads) {
  RunOptions options;
  options.threads = 1;
  std::string const expected = digest_with_every_scorer(options);
  options.threads = 3;
  EXPECT_EQ(digest_with_every_scorer(options), expected);
}

TEST(EveryScorer, HasTheSameBitsOnAGpu) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  RunOptions options;
  options.mode = Mode::gpu;
  EXPECT_EQ(digest_with_every_scorer(options), digest_with_every_scorer({}));
}

}  // namespace
}  // namespace shower
