// Kinds of track that other transport codes have lost or hung on.

#include <gtest/gtest.h>

#include <cmath>

#include "backend/run.hpp"
#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"

namespace shower {
namespace {

using units::MeV;
using units::mm;
using units::um;

void expect_whole(Scores const& scores) {
  EXPECT_EQ(scores.lost_tracks, 0);
  EXPECT_LT(scores.worst_energy_imbalance, 1e-5);
}

/// Slabs 1 cm thick, on each side of z = 0 and reaching `overlap` past it.
model::Detector two_slabs(double overlap, std::string const& material = "G4_WATER") {
  Scene scene;
  std::size_t const low = scene.box("low", material, {5, 5, 0.5});
  std::size_t const high = scene.box("high", material, {5, 5, 0.5});
  scene.box("world", "G4_Galactic", {9, 9, 9},
            {placed(low, {0, 0, overlap / 2 - 0.5}), placed(high, {0, 0, 0.5 - overlap / 2})});
  return scene.detector;
}

TEST(HardTracking, GivesGeant4sDepositAndTrackLengthInAThinCrystalInAField) {
  Scene scene;
  std::size_t const crystal = scene.box("crystal", "G4_PbWO4", {5, 5, 0.5 * mm});
  scene.box("world", "G4_Galactic", {5, 5, 5}, {placed(crystal, {0, 0, 0})});
  constexpr int primaries = 200'000;
  Problem problem = gun(Particle::electron, 10 * MeV, {0, 0, -0.06}, {0, 0, 1}, primaries);
  problem.field = {1, 0, 0};
  problem.scores = {"track_length"};
  Scores const scores = run(scene.detector, problem, {}).scores;
  // From 300,000 primaries in Geant4 11.4.2. Its standard errors and those here are 0.2%.
  EXPECT_NEAR(scores.total_deposit.mean / 2.589, 1, 0.01);
  EXPECT_NEAR(scores.named.at(0).bins.at("crystal").mean / 0.2595, 1, 0.01);
}

TEST(HardTracking, AccountsForLeptonsThatCircleInVacuum) {
  for (Particle const particle : {Particle::electron, Particle::positron}) {
    Problem problem = gun(particle, 0.5 * MeV, {0, 0, 0}, {1, 0, 0}, 2);
    problem.field = {0, 0, 1};
    model::Detector const vacuum = cube_of(find_nist_material("G4_Galactic").value(), 10);
    Scores const circling = run(vacuum, problem, {}).scores;
    double const each = 0.5 + (particle == Particle::positron ? 2 * electron_mass<> : 0);
    EXPECT_EQ(circling.looper_tracks, 2);
    EXPECT_NEAR(circling.looper_energy, 2 * each, 1e-8);
    EXPECT_EQ(circling.lost_energy, circling.looper_energy);

    problem.beam.direction = Vec3d{1, 0, 0.01};
    Scores const drifting = run(vacuum, problem, {}).scores;
    expect_whole(drifting);
    EXPECT_NEAR(drifting.escaped_energy.mean, 0.5, 1e-8);
  }
}

TEST(HardTracking, CrossesASharedFaceAtAGrazingAngle) {
  for (double const side : {-1.0, 1.0}) {
    Problem problem =
        gun(Particle::electron, 1000 * MeV, {-4, 0, 1e-6 * side}, {1, 0, -1e-6 * side}, 1);
    problem.physics = {false, false, 1e4};
    Scores const scores = run(two_slabs(0, "G4_AIR"), problem, {}).scores;
    expect_whole(scores);
    // It crosses after 1 cm of its 9, and in air its loss is even.
    double const first = scores.deposit_by_volume.at(side > 0 ? "high" : "low").mean;
    EXPECT_NEAR(first / scores.total_deposit.mean, 1.0 / 9, 0.001) << side;
  }
}

TEST(HardTracking, AddsUpTheAttenuationOfNestedLayersAndGaps) {
  // Threads, which a scattered photon leaves at once.
  auto const thread = [](double length) { return Vec3d{1e-5, 1e-5, length / 2}; };
  auto const free_paths = [](Scene const& scene, double length) {
    Problem const problem =
        gun(Particle::photon, 0.2 * MeV, {0, 0, -length / 2}, {0, 0, 1}, 100'000);
    auto const made = run(scene.detector, problem, {}).scores.secondaries_by_process;
    return -std::log1p(-made.at("phot").mean - made.at("compt").mean);
  };
  double expected = 0;
  for (auto const& [material, length] : {std::pair{"G4_Pb", 0.04}, {"G4_WATER", 3.96}}) {
    Scene plain;
    plain.box("all", material, thread(length));
    expected += free_paths(plain, length);
  }
  Scene scene;
  std::size_t const foil = scene.box("foil", "G4_Pb", thread(0.01));
  std::size_t const gap = scene.box("gap", "G4_Galactic", thread(1), {placed(foil, {0, 0, 0.2})});
  std::size_t const module = scene.box("module", "G4_WATER", thread(2.99),
                                       {placed(gap, {0, 0, -0.5}), placed(foil, {0, 0, 1})});
  scene.box("world", "G4_Galactic", thread(20),
            {placed(module, {0, 0, -5}), placed(module, {0, 0, 3})});
  EXPECT_NEAR(free_paths(scene, 20) / expected, 1, 0.025);
  // Among other solids a flight climbs by its end.
  for (model::Solid& solid : scene.detector.solids) {
    solid.shape = model::Cone{std::get<model::Box>(solid.shape).half.z, 0, 1e-5, 0, 1e-5, {}};
  }
  EXPECT_NEAR(free_paths(scene, 20) / expected, 1, 0.025);
}

TEST(HardTracking, APhotonThatCrossesABoreMeetsWhatIsInIt) {
  // A flight may start and end in the water, and pass the lead on its way.
  auto const absorbed = [](bool is_hollow) {
    Scene scene;
    std::size_t const rod = scene.box("rod", "G4_Pb", {0.05, 1, 1});
    std::size_t const pipe = scene.box(
        "pipe", "G4_WATER", {9, 9, 9},
        is_hollow ? std::vector<model::Placement>{} : std::vector{placed(rod, {0, 0, 0})});
    scene.detector.solids.back().shape =
        model::Cone{9, is_hollow ? 1.1 : 0, 9, is_hollow ? 1.1 : 0, 9, {}};
    std::vector daughters{placed(pipe, {0, 0, 0})};
    if (is_hollow) daughters.push_back(placed(rod, {0, 0, 0}));
    scene.box("world", "G4_WATER", {10, 10, 10}, daughters);
    Problem const problem = gun(Particle::photon, 0.2 * MeV, {-2, 0, 0}, {1, 0, 0}, 20'000);
    return run(scene.detector, problem, {}).scores.deposit_by_material.at("G4_Pb").mean;
  };
  EXPECT_NEAR(absorbed(true) / absorbed(false), 1, 0.04);
}

TEST(HardTracking, ASpeckOfHeavyMatterDoesNotShortenTheFlightsOfSoftPhotons) {
  auto const flights = [](char const* material) {
    Scene scene;
    std::size_t const speck = scene.box("speck", material, {0.25, 0.25, 0.25});
    scene.box("tank", "G4_WATER", {200, 200, 200}, {placed(speck, {100, 0, 0})});
    Problem const problem = gun(Particle::photon, 0.04 * MeV, {0, 0, 0}, {0, 0, 1}, 1000);
    return run(scene.detector, problem, {}).scores.photon_steps;
  };
  EXPECT_LT(flights("G4_SODIUM_IODIDE"), 2 * flights("G4_WATER"));
}

TEST(HardTracking, LosesNothingFromAGunOnAFaceAnEdgeOrACorner) {
  model::Detector const detector = two_slabs(0);
  for (Vec3d const position : {Vec3d{0, 0, 0}, Vec3d{-5, 0, 0}, Vec3d{-5, -5, 0}, Vec3d{0, 0, 1}}) {
    for (Vec3d const direction :
         {Vec3d{0, 0, 1}, Vec3d{0, 0, -1}, Vec3d{1, 0, 0}, Vec3d{1, 1, 0}}) {
      for (int variant = 0; variant < 4; ++variant) {
        Problem problem = mixed_beam(5 * MeV, 12);
        problem.beam.position = position;
        problem.beam.direction = direction;
        problem.physics.msc = variant % 2 == 1;
        problem.field = {0, 0, variant < 2 ? 0.0 : 1.0};
        Scores const scores = run(detector, problem, {}).scores;
        EXPECT_EQ(scores.lost_tracks, scores.looper_tracks);
        EXPECT_LT(scores.worst_energy_imbalance, 1e-5);
      }
    }
  }
  Problem const down = gun(Particle::electron, 0.1 * MeV, {0, 0, 0}, {0, 0, -1}, 100);
  EXPECT_GT(run(detector, down, {}).scores.deposit_by_volume.at("low").mean, 0.09);
}

TEST(HardTracking, GoesThroughOverlapsAndCountsThem) {
  Problem problem = gun(Particle::electron, 20 * MeV, {0, 0, -3}, {0, 0, 1}, 100);
  problem.field = {0, 0, 1};
  EXPECT_EQ(run(two_slabs(0), problem, {}).scores.recoveries, 0);
  for (double const depth : {1 * um, 1 * mm}) {
    Scene poking;
    std::size_t const daughter = poking.box("daughter", "G4_Al", {1, 1, 0.2});
    std::size_t const mother =
        poking.box("mother", "G4_WATER", {2, 2, 0.5}, {placed(daughter, {0, 0, 0.3 + depth})});
    poking.box("world", "G4_AIR", {9, 9, 9}, {placed(mother, {0, 0, 0})});
    for (model::Detector const& detector : {two_slabs(depth), poking.detector}) {
      Scores const scores = run(detector, problem, {}).scores;
      expect_whole(scores);
      EXPECT_GE(scores.overlap_crossings, 95) << depth;
      EXPECT_GE(scores.recoveries, scores.overlap_crossings);
    }
  }
}

TEST(HardTracking, GivesAThinLayerFarAwayTheSameDeposit) {
  std::vector<Estimate> deposits;
  for (double const distance : {0.0, 1e4}) {
    Scene scene;
    std::size_t const layer = scene.box("layer", "G4_Si", {1, 1, 0.05 * mm});
    scene.box("world", "G4_Galactic", {2e4, 2e4, 2e4}, {placed(layer, {distance, 0, distance})});
    Problem problem =
        gun(Particle::electron, 2 * MeV, {distance, 0, distance - 0.01}, {0, 0, 1}, 2000);
    problem.field = {0, 0.1, 1};
    deposits.push_back(run(scene.detector, problem, {}).scores.total_deposit);
  }
  EXPECT_NEAR(deposits[1].mean, deposits[0].mean, 0.1 * deposits[0].sem.value());
}

}  // namespace
}  // namespace shower
