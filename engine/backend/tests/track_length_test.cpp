#include <gtest/gtest.h>

#include "backend/tests/scenes.hpp"

namespace shower {
namespace {

TEST(TrackLengthScorer, GivesAStraightTrackTheThicknessOfEachVolume) {
  Scene scene;
  std::size_t const gas = scene.box("gas", "G4_He", {5, 5, 1.5});
  scene.box("world", "G4_Galactic", {9, 9, 9}, {placed(gas, {0, 0, 0})});
  Problem problem = gun(Particle::electron, 1000, {0, 0, -5}, {0, 0, 1}, 20);
  problem.physics = {false, false, 1e6};
  problem.scores = {"track_length"};
  auto const lengths = run(scene.detector, problem, {}).scores.named.at("track_length");
  EXPECT_NEAR(lengths.at("gas").mean, 3, 1e-6);
  EXPECT_NEAR(lengths.at("world").mean, 11, 1e-6);
}

}  // namespace
}  // namespace shower
