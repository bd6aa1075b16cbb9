#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "backend/run.hpp"
#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"
#include "geometry/voxels/voxel_store.hpp"
#include "transport/masses/cell_masses.hpp"
#include "transport/results/dose_tally.hpp"

namespace shower {
namespace {

using units::keV;
using units::MeV;

constexpr double gray_grams_per_mev = 1.602176634e-10;

Material nist(char const* name, double relative_density = 1) {
  MaterialRecipe recipe = find_nist_material(name).value();
  recipe.density *= relative_density;
  return make_material(recipe);
}

/// A cube of 2 cm, of water unless voxels fill it, in a vacuum. `label(voxel)` indexes `materials`.
model::Detector cube_with_voxels(std::vector<Material> materials, int count, auto const& label,
                                 double size = 2) {
  Scene scene;
  scene.box("world", "G4_Galactic", {9, 9, 9},
            {placed(scene.box("cube", "G4_WATER", {1, 1, 1}), {0, 0, 0})});
  model::Voxels voxels;
  voxels.grid = VoxelGrid::around({0, 0, 0}, {count, count, count}, size / count * Vec3d{1, 1, 1});
  for (std::size_t i = 0; i < voxels.grid.count(); ++i) {
    voxels.labels.push_back(label(voxels.grid.voxel_at(i)));
  }
  std::vector<double> const masses(materials.size(), 1);
  scene.detector.phantom = {
      0, std::move(materials), 0, std::make_shared<model::Voxels>(voxels), 1, masses};
  return scene.detector;
}

/// Water, and bone in a third of the voxels.
model::Detector speckled_cube(double size = 2) {
  std::mt19937 random(1);
  return cube_with_voxels(
      {nist("G4_WATER"), nist("G4_BONE_CORTICAL_ICRP")}, 7,
      [&](Vec3<int>) { return random() % 3 == 0; }, size);
}

Problem beam(Particle particle, double energy, std::uint64_t primaries) {
  Problem problem = gun(particle, energy, {0.01, 0.02, -3}, {0, 0, 1}, primaries);
  problem.beam.cone = {5};
  problem.physics.processes.turn_on<Rayleigh>();
  return problem;
}

Problem with_curve(Problem problem, int planes) {
  problem.dose = {{{{1, 1, planes}, {2, 2, 2}, {0, 0, 0}}}, std::nullopt, 2};
  return problem;
}

Scores scores_of(model::Detector const& detector, Problem const& problem,
                 RunOptions const& options = {}) {
  Scores scores = run(detector, problem, options).scores;
  EXPECT_EQ(scores.lost_tracks, 0);
  EXPECT_LT(scores.worst_energy_imbalance, 1e-6 * scores.primary_energy / group_count);
  return scores;
}

TEST(Voxels, ARayMeetsTheFirstOtherContentAndNoneLiesWithinTheSafety) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> any(-1, 1);
  for (double const size : {2.0, 1.3}) {
    VoxelStore const store(speckled_cube(size));
    VoxelView const voxels = store.view();
    for (int trial = 0; trial < 2000; ++trial) {
      Ray const ray{{any(random), any(random), any(random)},
                    unit(Vec3d{any(random), any(random), any(random)})};
      auto const at = [&](double distance) {
        return voxels.at(along(ray.position, distance, ray.direction));
      };
      double const distance = voxel_exit(voxels, at(0), ray, 4).distance;
      for (double part = 0.01; part < 1; part += 0.02)
        ASSERT_EQ(at(part * std::min(distance, 4.0)), at(0));
      ASSERT_TRUE(distance == never || !(at(distance + 1e-9) == at(0)));
      double const safety = voxel_safety(voxels, at(0), ray.position, 1);
      ASSERT_GT(safety, 0);
      ASSERT_LE(safety, distance);
    }
  }
}

TEST(Voxels, TheSafetyReachesAcrossLikeVoxelsAndNoFarther) {
  model::Detector detector =
      cube_with_voxels({nist("G4_WATER"), nist("G4_Pb")}, 20, [](Vec3<int> voxel) {
        return voxel == Vec3<int>{3, 15, 10};
      });
  std::mt19937 random(3);
  std::uniform_real_distribution<double> any(-1, 1);
  for (Vec3d const size : {Vec3d{0.1, 0.1, 0.1}, Vec3d{0.1, 0.03, 0.07}}) {
    model::Voxels given = *detector.phantom->voxels;
    given.grid = VoxelGrid::around({0, 0, 0}, given.grid.counts, size);
    detector.phantom->voxels = std::make_shared<model::Voxels>(given);
    VoxelStore const store(detector);
    Vec3d const lead{-6.5 * size.x, 5.5 * size.y, 0.5 * size.z};
    for (int trial = 0; trial < 5000; ++trial) {
      Vec3d const point{10 * size.x * any(random), 10 * size.y * any(random),
                        10 * size.z * any(random)};
      Vec3d const way = abs(point - lead) - 0.5 * size;
      if (max_component(way) <= 0) continue;
      double const safety = voxel_safety(store.view(), {0, 1}, point, 9);
      ASSERT_LE(safety, norm(0.5 * (way + abs(way))) + 1e-12);
      ASSERT_GE(safety, max_component(way) - 0.1 - size.y);
    }
  }
}

TEST(Voxels, TheBoxsOwnMaterialSurroundsASmallerGrid) {
  VoxelStore const store(cube_with_voxels(
      {nist("G4_WATER"), nist("G4_Pb")}, 2, [](auto) { return 1; }, 1));
  VoxelView const voxels = store.view();
  EXPECT_EQ(voxels.at({0.49, -0.49, 0}).label, 1);
  EXPECT_EQ(voxels.at({0.51, 0, 0}).label, 0);
  EXPECT_NEAR(voxel_exit(voxels, {0, 1}, {{0, 0, -0.99}, {0, 0, 1}}, 2).distance, 0.49, 1e-12);
}

TEST(Phantom, AUniformOneGivesTheDoseOfAPlainBox) {
  model::Detector const voxels = cube_with_voxels({nist("G4_WATER")}, 20, [](auto) { return 0; });
  model::Detector plain = voxels;
  plain.phantom.reset();
  for (Problem const& problem : {with_curve(beam(Particle::photon, 30 * keV, 200'000), 4),
                                 with_curve(beam(Particle::electron, 4 * MeV, 10'000), 4)}) {
    Scores const ours = scores_of(voxels, problem);
    Scores const theirs = scores_of(plain, problem);
    EXPECT_TRUE(agree(ours.deposit_by_volume.at("cube"), theirs.deposit_by_volume.at("cube")));
    for (int i = 0; i < 4; ++i) EXPECT_TRUE(agree(ours.depth_dose[i], theirs.depth_dose[i])) << i;
  }
}

TEST(Phantom, SlabsOfVoxelsGiveTheDepositsOfSlabsOfVolumes) {
  model::Detector const voxels = cube_with_voxels({nist("G4_WATER"), nist("G4_Al"), nist("G4_AIR")},
                                                  4, [](Vec3<int> voxel) { return voxel.z % 3; });
  Scene slabs;
  std::vector<model::Placement> layers;
  for (char const* const name : {"G4_WATER", "G4_Al", "G4_AIR", "G4_WATER"}) {
    layers.push_back(
        placed(slabs.box("slab", name, {1, 1, 0.25}), {0, 0, 0.5 * layers.size() - 0.75}));
  }
  slabs.box("world", "G4_Galactic", {9, 9, 9}, layers);
  for (Problem problem :
       {beam(Particle::photon, 40 * keV, 200'000), beam(Particle::positron, 6 * MeV, 5000)}) {
    problem.field = {0, 0, 1};
    Scores const theirs = scores_of(slabs.detector, problem);
    for (Precision const precision : {Precision::double_precision, Precision::single_precision}) {
      RunOptions options;
      options.precision = precision;
      Scores const ours = scores_of(voxels, problem, options);
      for (char const* const name : {"G4_WATER", "G4_Al", "G4_AIR"}) {
        EXPECT_TRUE(agree(ours.deposit_by_material.at(name), theirs.deposit_by_material.at(name)))
            << name;
      }
    }
  }
}

TEST(Phantom, AVoxelsDensityActsAsThatOfItsMaterial) {
  auto const is_behind = [](Vec3<int> voxel) { return voxel.z; };
  model::Detector const named =
      cube_with_voxels({nist("G4_WATER", 0.25), nist("G4_WATER", 2)}, 2, is_behind);
  model::Detector scaled = cube_with_voxels({nist("G4_WATER")}, 2, [](auto) { return 0; });
  model::Voxels voxels = *scaled.phantom->voxels;
  voxels.densities = {0.25, 0.25, 0.25, 0.25, 2, 2, 2, 2};
  scaled.phantom->voxels = std::make_shared<model::Voxels>(voxels);
  for (Problem const& problem : {with_curve(beam(Particle::photon, 20 * keV, 100'000), 8),
                                 with_curve(beam(Particle::electron, 1 * MeV, 4000), 8)}) {
    Scores const ours = scores_of(scaled, problem);
    Scores const theirs = scores_of(named, problem);
    for (int i = 0; i < 5; ++i) EXPECT_TRUE(agree(ours.depth_dose[i], theirs.depth_dose[i])) << i;
  }
}

TEST(Rayleigh, AddsItsCrossSectionToTheAttenuation) {
  // A thread of water that a scattered photon leaves at once. NIST's XCOM gives 0.0469 cm^2/g at 30
  // keV.
  Scene scene;
  scene.box("thread", "G4_WATER", {1e-4, 1e-4, 5});
  Problem problem = gun(Particle::photon, 30 * keV, {0, 0, -5}, {0, 0, 1}, 200'000);
  auto const inelastic = [&] {
    auto const made = scores_of(scene.detector, problem).secondaries_by_process;
    return made.at("phot").mean;
  };
  double const without = inelastic();
  problem.physics.processes.turn_on<Rayleigh>();
  double const total = 0.3756;
  double const rest = total - 0.0469;
  EXPECT_NEAR(inelastic() / without,
              rest / total * std::expm1(-10 * total) / std::expm1(-10 * rest), 0.015);
}

TEST(DoseMesh, HoldsAllTheEnergyInGray) {
  Problem problem = beam(Particle::electron, 3 * MeV, 200);
  problem.dose = {{{{3, 4, 5}, {2, 2, 2}, {0, 0, 0}}}, "dose.mha", std::nullopt};
  model::Detector const detector = cube_with_voxels({nist("G4_Al")}, 3, [](auto) { return 0; });
  Scores const scores = scores_of(detector, problem);
  std::vector<float> const& dose = scores.dose_map->dose;
  double const cell_mass = 2.699 * 8 / 60;
  EXPECT_NEAR(std::accumulate(dose.begin(), dose.end(), 0.0) * cell_mass / gray_grams_per_mev,
              scores.total_deposit.mean, 1e-5);
  EXPECT_EQ(std::ranges::max_element(dose) - dose.begin(), 1 + 3 * 2);  // Where the beam enters.
}

TEST(DoseMesh, GivesNoVoxelTheEnergyOfAnotherMaterial) {
  std::mt19937 random(4);
  model::Detector const detector = cube_with_voxels({nist("G4_WATER"), nist("G4_AIR")}, 10,
                                                    [&](auto) { return random() % 20 == 0; });
  Problem problem = beam(Particle::electron, 3 * MeV, 500);
  problem.beam.position.z = -0.5;
  problem.dose = {std::nullopt, "dose.mha", std::nullopt};
  for (double const tesla : {0.0, 2.0}) {
    problem.field = {tesla, 0, 0};
    Scores const scores = run(detector, problem, {}).scores;
    double in_air = 0;
    for (std::size_t i = 0; i < 1000; ++i)
      in_air += detector.phantom->voxels->labels[i] * scores.dose_map->dose[i];
    double const mass = 0.008 * detector.phantom->materials[1].density;
    EXPECT_NEAR(in_air * mass / gray_grams_per_mev / scores.deposit_by_material.at("G4_AIR").mean,
                1, 1e-4);
  }
}

TEST(DoseMesh, ItsErrorsAreTheScatterBetweenSeeds) {
  Problem problem = beam(Particle::electron, 3 * MeV, 3000);
  problem.beam.cone = {25};
  problem.dose = {std::nullopt, "dose.mha", std::nullopt};
  auto const first = scores_of(speckled_cube(), problem).dose_map;
  ++problem.seed;
  auto const second = scores_of(speckled_cube(), problem).dose_map;
  double squares = 0;
  double variances = 0;
  for (std::size_t i = 0; i < first->dose.size(); ++i) {
    squares += math::square<double>(first->dose[i] - second->dose[i]);
    variances += math::square<double>(std::hypot(first->uncertainty[i], second->uncertainty[i]));
  }
  EXPECT_NEAR(std::sqrt(squares / variances), 1, 0.2);
}

TEST(DoseMesh, SumsPassSixtyFourBitsAndTravelBetweenRanks) {
  DoseRequest const request{{{{1, 1, 2}, {1, 1, 1}, {0, 0, 0}}}, std::nullopt, 2};
  DoseTally tally({}, request);
  for (std::uint64_t const quarters : {1, 3, 2}) {
    tally.view().cells[1] = quarters << 61;
    tally.end_batch(1, std::vector<std::uint64_t>{0, quarters << 61}, 2);
  }
  DoseTally other({}, request);
  other.add_packed(0, tally.packed(0));
  for (Estimate const& each : {tally.cell(1), other.cell(1), other.plane(1)}) {
    EXPECT_DOUBLE_EQ(each.mean, 0x1p33);
    EXPECT_DOUBLE_EQ(each.sem.value(), 0x1p32 / std::sqrt(3));
  }
  EXPECT_EQ(other.cell(0).mean, 0);
}

TEST(DoseMesh, WeighsTheMatterInEachCell) {
  Scene scene;
  std::size_t const rod = scene.box("rod", "G4_Al", {1, 1, 1});
  scene.detector.solids[0].shape = model::Cone{1, 0, 1, 0, 1, std::nullopt};
  scene.box("world", "G4_WATER", {2, 2, 2}, {placed(rod, {0, 0, 1})});
  // The outer cells reach out of the world.
  VoxelGrid const grid = VoxelGrid::around({0, 0, 0}, {4, 2, 2}, {1.5, 3, 3});
  std::vector<float> const masses = cell_masses(scene.detector, 1, grid, {}, {2}).grams;
  EXPECT_NEAR(masses[grid.index({0, 0, 0})], 0.5 * 2 * 2, 0.002);
  EXPECT_NEAR(masses[grid.index({1, 1, 0})], 1.5 * 2 * 2, 0.006);
  EXPECT_NEAR(masses[grid.index({2, 0, 1})], 1.5 * 2 * 2 + 1.699 * pi<> / 4 * 2, 0.009);
}

class Dose : public testing::TestWithParam<Mode> {};

TEST_P(Dose, DoesNotDependOnHowTheWorkIsDone) {
  if (auto const reason = GetParam() == Mode::cpu ? std::nullopt : why_no_gpu())
    GTEST_SKIP() << *reason;
  Problem problem = beam(Particle::photon, 5 * MeV, 30'000);
  problem.beam.spectrum =
      std::make_shared<Spectrum>(Spectrum{{{0.02, 99}, {0.1, 1}, {5, 1}}, true});
  problem.beam.rotation = {{1, 0, 0}};
  problem.dose = {std::nullopt, "dose.mha", 0};
  RunOptions options;
  options.threads = 1;
  Scores const expected = scores_of(speckled_cube(1.5), problem, options);
  options.mode = GetParam();
  options.threads = 3;
  options.track_slots = 1000;
  Scores const found = scores_of(speckled_cube(1.5), problem, options);
  EXPECT_EQ(found.digest, expected.digest);
  EXPECT_EQ(found.dose_map->dose, expected.dose_map->dose);
  EXPECT_EQ(found.dose_map->uncertainty, expected.dose_map->uncertainty);
}

INSTANTIATE_TEST_SUITE_P(Modes, Dose, testing::Values(Mode::cpu, Mode::gpu, Mode::mixed));

std::vector<Primary> shots(Beam const& beam) {
  Gun const gun(beam);
  std::uint64_t stream = 0;
  Rng rng(1, 0, stream);
  std::vector<Primary> primaries(100'000, {beam.position, gun.direction(), beam.energy, {}, 0});
  for (Primary& primary : primaries) gun.view().vary(primary, rng);
  return primaries;
}

double share_of(std::vector<Primary> const& primaries, auto const& holds) {
  return static_cast<double>(std::ranges::count_if(primaries, holds)) /
         static_cast<double>(primaries.size());
}

TEST(Gun, DrawsLinesOrALinearDensity) {
  Beam beam;
  Spectrum spectrum{{{1, 0}, {2, 3}, {4, 1}}};
  beam.spectrum = std::make_shared<Spectrum>(spectrum);
  EXPECT_NEAR(share_of(shots(beam), [](auto shot) { return shot.energy == 2; }), 0.75, 0.006);
  EXPECT_EQ(share_of(shots(beam), [](auto shot) { return shot.energy == 2 || shot.energy == 4; }),
            1);
  spectrum.interpolated = true;
  beam.spectrum = std::make_shared<Spectrum>(spectrum);
  EXPECT_NEAR(share_of(shots(beam), [](auto shot) { return shot.energy < 1.5; }), 0.375 / 5.5,
              0.003);
  EXPECT_NEAR(share_of(shots(beam), [](auto shot) { return shot.energy > 3; }), 1.5 / 5.5, 0.006);
}

TEST(Gun, FillsItsConeEvenlyInSolidAngle) {
  Beam beam;
  beam.direction = Vec3d{2, 0, 0};
  beam.cone = {60};
  EXPECT_EQ(share_of(shots(beam), [](auto shot) { return shot.direction.x > 0.5; }), 1);
  EXPECT_NEAR(share_of(shots(beam), [](auto shot) { return shot.direction.x > 0.9; }), 0.2, 0.005);
  beam.cone = {60, 30};
  auto const within = [&](double across, double up) {
    return share_of(shots(beam), [&](Primary const& shot) {
      Vec3d const d = abs(shot.direction);
      return d.y < d.x * std::tan(across) && d.z < d.x * std::tan(up);
    });
  };
  auto const solid_angle = [](double a, double b) {
    return 4 * std::asin(std::sin(a) * std::sin(b));
  };
  EXPECT_EQ(within(pi<> / 3, pi<> / 6), 1);
  EXPECT_NEAR(within(0.9, 0.3), solid_angle(0.9, 0.3) / solid_angle(pi<> / 3, pi<> / 6), 0.006);
}

TEST(Gun, TurnsAboutItsAxisAndKeepsItsAim) {
  Beam beam;
  beam.position = {3, 1, 5};
  beam.direction = Vec3d{-1, 0, 0};
  beam.rotation = {{0, 0, 2}, {1, 1, 0}, 180, 2};
  auto const aims = [](Primary const& shot) {
    return norm(along(shot.position, 2.0, shot.direction) - Vec3d{1, 1, 5}) < 1e-12;
  };
  EXPECT_EQ(share_of(shots(beam), aims), 1);
  EXPECT_NEAR(share_of(shots(beam), [](auto shot) { return shot.position.y > 2.999; }), 0.5, 0.007);
  beam.rotation->views.reset();
  EXPECT_NEAR(share_of(shots(beam), [](auto shot) { return shot.position.x < 0; }), 1.0 / 3, 0.006);
}

}  // namespace
}  // namespace shower
