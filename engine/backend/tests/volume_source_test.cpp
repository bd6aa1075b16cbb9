#include <gmock/gmock.h>

#include <numbers>

#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"
#include "core/error.hpp"

namespace shower {
namespace {

/// Electrons of 2 keV stop where they start, so the deposits show where that is.
Problem soft_source_in(std::string const& volume) {
  Problem problem = gun(Particle::electron, 2 * units::keV, {1e3, 0, 0}, {0, 0, 1}, 40'000);
  problem.beam.direction.reset();
  problem.beam.volume = volume;
  return problem;
}

/// A tank of water holds a bead of lead. It is turned, and a second bead lies beside it.
model::Detector tank_with_beads() {
  Scene scene;
  std::size_t const bead = scene.box("bead", "G4_Pb", {0.5, 0.5, 0.5});
  std::size_t const tank = scene.box("tank", "G4_WATER", {4, 1, 1}, {placed(bead, {3, 0, 0})});
  double const c = std::numbers::sqrt2 / 2;
  std::size_t const room = scene.box(
      "room", "G4_Galactic", {6, 6, 6},
      {{tank, {{{c, -c, 0}, {c, c, 0}, {0, 0, 1}}, {1, 0, 0}}}, placed(bead, {3, -2, 0})});
  std::size_t const hole = scene.box("hole", "G4_Galactic", {1, 1, 1});
  scene.box("world", "G4_Galactic", {1e3, 1e3, 1e3},
            {placed(room, {0, 20, 0}), placed(hole, {0, 0, 0})});
  return scene.detector;
}

void expect_share(Estimate const& deposit, double share) {
  EXPECT_NEAR(deposit.mean, share * 2 * units::keV, 4 * deposit.sem.value());
}

TEST(VolumeSource, FillsAVolumeAndWhatItHoldsByMass) {
  for (auto const& [volume, lead] : {std::pair("tank", 11.35), {"room", 22.7}, {"world", 22.7}}) {
    SCOPED_TRACE(volume);
    Scores const scores = run(tank_with_beads(), soft_source_in(volume), {}).scores;
    expect_share(scores.deposit_by_material.at("G4_Pb"), lead / (lead + 31));
    expect_share(scores.deposit_by_material.at("G4_WATER"), 31 / (lead + 31));
  }
}

TEST(VolumeSource, CountsVoxelsByTheirDensities) {
  Scene scene;
  std::size_t const box = scene.box("patient", "G4_WATER", {2, 1, 1});
  scene.box("world", "G4_Galactic", {9, 9, 9}, {placed(box, {3, 0, 0})});
  auto const voxels = std::make_shared<model::Voxels>(
      model::Voxels{VoxelGrid::around({0, 0, 0}, {2, 1, 1}, {2, 2, 2}), {0, 1}, {1.5F, 0.5F}, ""});
  scene.detector.phantom = {
      box, {scene.detector.materials[0], make_material(*find_nist_material("G4_Al"))},
      0,   voxels,
      1,   {12, 4}};
  Scores const scores = run(scene.detector, soft_source_in("patient"), {}).scores;
  expect_share(scores.deposit_by_material.at("G4_Al"), 0.25);
}

TEST(VolumeSource, RefusesWhatItCannotFill) {
  auto const refuses = [](model::Detector const& detector, char const* volume, char const* cause) {
    EXPECT_THAT([&] { run(detector, soft_source_in(volume), {}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  };
  refuses(tank_with_beads(), "tub", "primaries.volume: the geometry has no logical volume named");
  refuses(tank_with_beads(), "bead", "'bead' is placed 2 times");
  refuses(tank_with_beads(), "hole", "have no mass");
  Scene scene;
  std::size_t const speck = scene.box("speck", "G4_Pb", {0.01, 0.01, 0.01});
  scene.box("world", "G4_H", {9, 9, 9}, {placed(speck, {0, 0, 0})});
  refuses(scene.detector, "world", "name the part that holds the mass");
}

std::string digest_of_tank(RunOptions const& options) {
  Problem problem = soft_source_in("tank");
  problem.beam.energy = 1;
  problem.beam.events = 500;
  return run(tank_with_beads(), problem, options).scores.digest;
}

TEST(VolumeSource, HasTheSameBitsOnAnyThreads) {
  RunOptions options;
  options.threads = 1;
  std::string const expected = digest_of_tank(options);
  options.threads = 3;
  EXPECT_EQ(digest_of_tank(options), expected);
}

TEST(VolumeSource, HasTheSameBitsOnAGpu) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  RunOptions options;
  options.mode = Mode::gpu;
  EXPECT_EQ(digest_of_tank(options), digest_of_tank({}));
}

}  // namespace
}  // namespace shower
