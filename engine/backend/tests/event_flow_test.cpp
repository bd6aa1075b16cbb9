// Runs with events, with each event's deposits, and with a field that differs from place to place.

#include <gtest/gtest.h>

#include <map>

#include "backend/run.hpp"
#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"
#include "io/tables/maps/field_map_file.hpp"
#include "io/tests/reading.hpp"

namespace shower {
namespace {

using units::MeV;

using Row = Recorder::Hit;

struct Kept {
  RunReport report;
  std::vector<Row> deposits;
  std::size_t events;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> rows;
  std::vector<CrossingRow> crossings;

  /// All that must not depend on how a run is done.
  [[nodiscard]] auto bits() const { return std::tuple(report.scores.digest, rows, crossings); }
};

Kept run_and_keep(model::Detector const& detector, Problem problem, RunOptions const& options = {},
                  EventFlow flow = {}) {
  Recorder recorder;
  flow.writer = &recorder;
  if (!problem.deposits) problem.deposits.emplace();
  RunReport const report = run(detector, problem, options, {}, flow);
  return {report, recorder.hits, recorder.events.size(), recorder.rows, recorder.crossings};
}

/// Two modules, the second mirrored in z, each with sensitive cells at x = -2 and 2, z = 1.
model::Detector mirrored_modules() {
  Scene scene;
  std::size_t const cell = scene.box("cell", "G4_W", {1, 1, 1});
  scene.detector.volumes[cell].sensitive = true;
  std::size_t const module = scene.box("module", "G4_AIR", {4, 2, 3},
                                       {placed(cell, {-2, 0, 1}, 5), placed(cell, {2, 0, 1}, 6)});
  model::Placement mirrored = placed(module, {0, 5, 0}, 21);
  mirrored.transform.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
  scene.box("world", "G4_Galactic", {10, 10, 10}, {placed(module, {0, -5, 0}, 20), mirrored});
  return scene.detector;
}

Primary electron_at(Vec3d position, double energy) {
  return {position, {0, 0, 1}, energy, Particle::electron, 0};
}

TEST(EventFlow, GivesEachEventItsOwnDepositsByTouchable) {
  // At 10 keV an electron stops where it starts.
  Kept const kept = run_and_keep(
      mirrored_modules(), {}, {},
      flow_of({{40, {electron_at({2, 5, -1}, 0.01), electron_at({-2, -5, 1}, 0.008)}, {}},
               {41, {}, {}},
               {42, {electron_at({2, 5, -1}, 0.004), electron_at({2, 5, -1}, 0.002)}, {}}}));
  EXPECT_EQ(kept.report.events, 3);
  ASSERT_EQ(kept.deposits.size(), 3);
  auto const expect = [&](int row, std::int64_t number, std::vector<int> const& copies,
                          Vec3d origin, double energy) {
    Row const& found = kept.deposits[row];
    EXPECT_EQ(found.event, number - 40);
    EXPECT_EQ(found.event_number, number);
    EXPECT_EQ(found.channel.copies, copies);
    EXPECT_EQ(list(found.channel.landmark), list(origin));
    EXPECT_NEAR(found.deposit, energy, 1e-8);
  };
  expect(0, 40, {20, 5}, {-2, -5, 1}, 0.008);
  expect(1, 40, {21, 6}, {2, 5, -1}, 0.01);
  expect(2, 42, {21, 6}, {2, 5, -1}, 0.006);
}

TEST(EventFlow, CountsAVertexOutsideTheWorldAsEscaped) {
  model::Detector const lead = cube_of(find_nist_material("G4_Pb").value(), 10);
  Event const event{0,
                    {electron_at({0, 0, 0}, 0.01), electron_at({0, 0, -10}, 0.01),
                     electron_at({0, 0, 10}, 2), electron_at({0, 0, -10.1}, 3)},
                    {{13, {1, 500}}}};
  Problem problem;
  problem.physics.msc = false;
  RunReport const report = run(lead, problem, {}, {}, flow_of({event, event}));
  EXPECT_EQ(report.outside_world.particles, 2);
  EXPECT_EQ(report.outside_world.energy, 6);
  EXPECT_NEAR(4 * report.scores.total_deposit.mean, 0.02, 1e-8);
  EXPECT_NEAR(4 * report.scores.escaped_energy.mean, 5, 1e-8);
  EXPECT_LT(report.scores.worst_energy_imbalance, 1e-8);
  EXPECT_EQ(report.not_simulated.at(13).energy, 1000);
}

TEST(EventFlow, StreamsMoreEventsThanItHolds) {
  constexpr std::uint64_t events = 200'000;
  std::uint64_t given = 0;
  EventFlow const flow{[&]() -> std::optional<Event> {
    if (given == events) return std::nullopt;
    ++given;
    return Event{0, std::vector(2, electron_at({2, 5, -1}, 0.001)), {}};
  }};
  Kept const kept = run_and_keep(mirrored_modules(), {}, {}, flow);
  EXPECT_EQ(kept.report.scores.primaries, 2 * events);
  EXPECT_EQ(kept.events, events);
  EXPECT_EQ(kept.deposits.size(), events);
}

TEST(Slicer, KeepsTheRowsOfEverySliceWithinItsBudget) {
  Beam const beam = gun(Particle::electron, 50, {}, {0, 0, 1}, 3'000'000).beam;
  Slicing const slicing{.keeps_events = true, .cores = 2000, .first_event = 7};
  for (double const event_bytes : {0.0, 100.0, 8000.0}) {
    Slicer slicer(beam, {}, slicing);
    std::uint64_t next = 7;
    for (Slice slice = slicer.next();;) {
      double const bytes = event_bytes * static_cast<double>(slice.events);
      EXPECT_LE(bytes, 1.01 * static_cast<double>(slicing.row_bytes()));
      EXPECT_EQ(slice.first_event, std::exchange(next, next + slice.events));
      if (slice.last) break;
      slice = slicer.next(bytes / slice.bulk());
    }
    EXPECT_EQ(next, 3'000'007);
  }
}

std::shared_ptr<FieldMap const> uniform_map(Vec3d tesla, double half_side) {
  GridAxis const axis{-half_side, half_side, 21};
  return std::make_shared<FieldMap>(std::vector(3, axis), std::vector(21UL * 21 * 21, tesla));
}

TEST(LocalField, UniformMapGivesTheHelixsDeposits) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  Problem helix = gun(Particle::electron, 100 * MeV, {-22, 0, 0}, {1, 0, 0}, 2000);
  helix.field = {0, 1, 4};
  Problem map = helix;
  map.field_map = uniform_map({0, 0.5, 2}, 100);
  map.field_scale = 2;
  Scores const expected = run(detector, helix, {}).scores;
  Scores const found = run(detector, map, {}).scores;
  for (auto const& [name, deposit] : expected.deposit_by_volume) {
    if (deposit.mean < 0.5) continue;
    EXPECT_TRUE(agree(found.deposit_by_volume.at(name), deposit)) << name;
  }
  helix.field = {0, 0, 0};
  EXPECT_FALSE(agree(run(detector, helix, {}).scores.total_deposit, expected.total_deposit));
}

TEST(LocalField, BendsOnlyWithinTheNamedVolumes) {
  // In 10 cm of 1 T, an electron of 100 MeV turns by asin(0.3) and moves 1.53 cm to the side.
  // After 20 cm more in a straight line, it is at 7.8 cm.
  Scene scene;
  std::size_t const bore = scene.box("bore", "G4_Galactic", {4, 4, 2});
  std::size_t const magnet =
      scene.box("magnet", "G4_Galactic", {5, 5, 5}, {placed(bore, {0, 0, 0})});
  std::size_t const target = scene.box("target", "G4_Si", {0.1, 0.1, 0.01});
  scene.box("world", "G4_Galactic", {30, 30, 30},
            {placed(magnet, {0, 0, 0}), placed(target, {7.8, 0, 25})});
  for (bool const mapped : {false, true}) {
    auto const deposit = [&](std::vector<std::string> const& volumes) {
      Problem problem = gun(Particle::electron, 99.5 * MeV, {0, 0, -20}, {0, 0, 1}, 1);
      problem.field = {0, 1, 0};
      if (mapped) problem.field_map = uniform_map(problem.field, 30);
      problem.field_volumes = volumes;
      return run(scene.detector, problem, {}).scores.total_deposit.mean;
    };
    EXPECT_GT(deposit({"magnet"}), 0.01);
    EXPECT_EQ(deposit({"mag*"}), deposit({"magnet0x1f", "bore"}));
    EXPECT_LT(deposit({"bore"}), 1e-9);
    EXPECT_LT(deposit({}), 1e-9);
    EXPECT_TRUE(says(refusal([&] { deposit({"magent"}); }), "magent"));
  }
}

class Collider : public testing::Test {
 protected:
  Collider() {
    problem.beam.per_event = 6;
    problem.beam.events = 20;
    problem.field_map = std::make_shared<FieldMap>(
        read_field_map(SHOWERBENCH_SOURCE_DIR "/problems/fields/solenoid.txt"));
    problem.deposits = {.time = true, .birks = {{{detector.materials[0].name, 0.01}}}};
    problem.shower_grid = {"", {0, 0, -200}, {0, 0, 1}, 400, 200, {20, 8, 20}};
    problem.crossings = {"", {"*"}};
  }

  model::Detector detector = catalogue_detector("solenoid-collider");
  Problem problem = mixed_beam(700 * MeV, 1);
};

TEST_F(Collider, DepositsAddUpToTheTalliesOnAnyThreads) {
  RunOptions options;
  options.threads = 1;
  Kept const kept = run_and_keep(detector, problem, options);
  Scores const& scores = kept.report.scores;
  std::map<std::string, double> sums;
  for (Row const& row : kept.deposits) {
    sums[detector.volumes[row.channel.volume].name] += row.deposit;
  }
  EXPECT_GT(sums.size(), 30);
  for (auto const& [name, sum] : sums) {
    EXPECT_NEAR(sum, 120 * scores.deposit_by_volume.at(name).mean, 1e-9 * sum) << name;
  }
  EXPECT_EQ(scores.overlap_crossings, 0);
  EXPECT_GT(kept.crossings.size(), 1000);
  Problem plain = problem;
  plain.deposits.reset();
  plain.shower_grid.reset();
  plain.crossings.reset();
  EXPECT_EQ(run(detector, plain, {}).scores.digest, scores.digest);
  for (int const threads : {2, 8}) {
    options.threads = threads;
    EXPECT_EQ(run_and_keep(detector, problem, options).bits(), kept.bits()) << threads;
  }
}

TEST_F(Collider, DepositsAreTheSameOnAGpuWithAnyBuffers) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  auto const expected = run_and_keep(detector, problem).bits();
  RunOptions options;
  for (Mode const mode : {Mode::gpu_sync, Mode::mixed, Mode::gpu, Mode::gpu}) {
    options.mode = mode;
    EXPECT_EQ(run_and_keep(detector, problem, options).bits(), expected);
  }
  options.track_slots = 2000;
  options.secondary_factor = 0.2;
  EXPECT_EQ(run_and_keep(detector, problem, options).bits(), expected);
}

}  // namespace
}  // namespace shower
