// Tracks that take very many turns: those that get somewhere, and those that never would.

#include <gtest/gtest.h>

#include <functional>

#include "backend/run.hpp"
#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"
#include "field/field_map.hpp"

namespace shower {
namespace {

/// A hall of 11 m, with a dump of carbon from z = 5 m on.
model::Detector beam_line(double density = 0) {
  Scene scene;
  std::size_t const dump = scene.box("dump", "G4_C", {50, 50, 5});
  scene.box("world", "G4_Galactic", {50, 50, 550}, {placed(dump, {0, 0, 505})});
  if (density > 0) {
    auto gas = find_nist_material("G4_N").value();
    gas.density = density;
    scene.detector.materials.back() = make_material(gas);
  }
  return scene.detector;
}

/// The field about the z axis that has this strength on it, to first order in r.
std::shared_ptr<FieldMap> solenoid(std::function<double(double)> const& on_axis) {
  std::vector<GridAxis> const axes = {{0, 80, 2}, {-550, 550, 221}};
  std::vector<Vec3d> values;
  for (double const r : {0, 80}) {
    for (int i = 0; i < 221; ++i) {
      double const z = -550 + 5 * i;
      values.push_back({-r / 4 * (on_axis(z + 1) - on_axis(z - 1)), 0, on_axis(z)});
    }
  }
  return std::make_shared<FieldMap>(axes, values);
}

/// Electrons of 100 keV, with this cosine to the z axis.
Problem spiral(double z, double pitch, std::uint64_t events = 2) {
  return gun(Particle::electron, 0.1, {0, 0, z}, {std::sqrt(1 - pitch * pitch), 0, pitch}, events);
}

TEST(Loopers, AllReachTheDumpDownAFallingField) {
  Problem problem = spiral(-500, 1, 20);
  problem.beam.cone = BeamCone{80};
  problem.field_map = solenoid([](double z) { return 2.5 - 0.003 * z; });
  for (double const density : {0.0, 1e-16, 1e-12}) {
    for (Precision const precision : {Precision::double_precision, Precision::single_precision}) {
      RunOptions options;
      options.precision = precision;
      Scores const scores = run(beam_line(density), problem, options).scores;
      EXPECT_EQ(scores.lost_tracks, 0) << density;
      EXPECT_GT(scores.deposit_by_volume.at("dump").mean, 0.09) << density;
    }
  }
}

TEST(Loopers, AFlatSpiralIsFollowedOnlyWhileItCanMeetSomething) {
  for (double const pitch : {-5e-5, 5e-5}) {
    Problem problem = spiral(499.9, pitch, 1);
    problem.field = {0, 0, 1};
    Scores const scores = run(beam_line(), problem, {}).scores;
    EXPECT_EQ(scores.lost_tracks, 0);
    EXPECT_EQ(scores.charged_steps == 1, pitch < 0);
    EXPECT_EQ(scores.deposit_by_volume.at("dump").mean > 0, pitch > 0);
  }
}

TEST(Loopers, OneThatGrazesAWallOnEveryTurnHitsIt) {
  // Each turn dips under a micrometre into the calorimeter, between the ends of two chords.
  Problem problem = gun(Particle::positron, 0.551353, {20.000838365, -5.3739, -13.9},
                        {0.075323, 0.997159, 0.000346}, 1);
  problem.field = {0, 0, 1};
  Scores const scores = run(catalogue_detector("testem3-flat"), problem, {}).scores;
  EXPECT_EQ(scores.lost_tracks, 0);
  EXPECT_GT(scores.total_deposit.mean, 0);
  EXPECT_LT(scores.charged_steps, 20'000);
}

TEST(Loopers, OneThatIsMirroredOnceComesBackAndLeaves) {
  // It turns where the field has risen by 1 / sin^2, at z = 4 m.
  Problem problem = spiral(-400, std::sqrt(1 - 3.6 / 4.4));
  problem.field_map = solenoid([](double z) { return 4 + 0.001 * z; });
  Scores const scores = run(beam_line(), problem, {}).scores;
  EXPECT_EQ(scores.lost_tracks, 0);
  EXPECT_NEAR(scores.escaped_energy.mean, 0.1, 1e-8);
}

TEST(Loopers, OneThatOnlyDriftsAcrossTheFieldLeaves) {
  Problem problem = spiral(0, 0);
  std::vector<Vec3d> values;
  for (int node = 0; node < 8; ++node) values.push_back({0, 0, node < 4 ? 0.5 : 1.5});
  problem.field_map = std::make_shared<FieldMap>(
      std::vector<GridAxis>{{-60, 60, 2}, {-60, 60, 2}, {-600, 600, 2}}, values);
  Scores const scores = run(beam_line(), problem, {}).scores;
  EXPECT_EQ(scores.lost_tracks, 0);
  EXPECT_NEAR(scores.escaped_energy.mean, 0.1, 1e-8);
}

TEST(Loopers, OneThatGrazesAWallInAUniformFieldArrives) {
  Problem problem = spiral(0, 0.02);
  problem.beam.position.y = -49.99;
  problem.field = {0, 0, 1};
  for (double const density : {0.0, 1e-16}) {
    Scores const scores = run(beam_line(density), problem, {}).scores;
    EXPECT_EQ(scores.lost_tracks, 0);
    EXPECT_GT(scores.deposit_by_volume.at("dump").mean, 0);
  }
}

TEST(Loopers, ThoseInABottleEnd) {
  for (double const pitch : {0.0, 0.1, 0.5}) {
    for (double const density : {0.0, 1e-16}) {
      Problem problem = spiral(0, pitch);
      problem.field_map = solenoid([](double z) { return 1 + z * z / 1e4; });
      Scores const scores = run(beam_line(density), problem, {}).scores;
      EXPECT_EQ(scores.looper_tracks, 2) << pitch;
      EXPECT_NEAR(scores.looper_energy, 0.2, 1e-6);
      EXPECT_LT(scores.charged_steps, 100'000);
    }
  }
}

TEST(Loopers, ThoseOnARacetrackBetweenTwoMagnetsEnd) {
  Scene scene;
  std::size_t const magnet = scene.box("magnet", "G4_Galactic", {2, 5, 5});
  scene.box("world", "G4_Galactic", {9, 9, 9},
            {placed(magnet, {-3, 0, 0}), placed(magnet, {3, 0, 0})});
  Problem problem = spiral(0, 0);
  problem.field = {0, 0, 0.1};
  problem.field_volumes = {"magnet"};
  EXPECT_EQ(run(scene.detector, problem, {}).scores.looper_tracks, 2);
}

}  // namespace
}  // namespace shower
