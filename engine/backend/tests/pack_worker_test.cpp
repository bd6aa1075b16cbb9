#include <gtest/gtest.h>

#include "backend/cpu/cpu_worker.hpp"
#include "backend/tests/problems.hpp"
#include "io/tables/maps/field_map_file.hpp"

namespace shower {
namespace {

/// Every tally and counter, then each event's deposits.
std::vector<std::uint64_t> all_tallies(shower::Setup const& setup, Beam const& beam,
                                       PackStepper stepper) {
  Primaries primaries(beam);
  Totals totals(setup.world().cell_count);
  transport_on_cpu(setup, {}, {.stepper = stepper}, primaries, totals);
  EXPECT_GT(totals.count(Counter::charged_steps), 1000);
  std::vector<std::uint64_t> words = totals.packed();
  for (ChannelHit const& hit : totals.rows().hits.take())
    words.insert(words.end(), {hit.key, hit.amount});
  return words;
}

void expect_scalar_tallies(model::Detector const& detector, Problem const& problem,
                           Demands const& demands = {}) {
  for (Problem const& own : {problem, precise(problem)}) {
    shower::Setup const setup(detector, own, 1, demands);
    auto const expected = all_tallies(setup, own.beam, no_stepper);
    for (PackStepper const stepper : usable_steppers()) {
      EXPECT_TRUE(all_tallies(setup, own.beam, stepper) == expected) << stepper.name;
    }
  }
}

TEST(PackWorker, GivesTheScalarTalliesAndDoseAmongVoxelsOfManyDensities) {
  model::Detector detector = cube_of(find_nist_material("G4_AIR").value(), 3);
  model::Voxels voxels;
  voxels.grid = VoxelGrid::around({0, 0, 0}, {6, 6, 6}, {1, 1, 1});
  for (std::size_t i = 0; i < voxels.grid.count(); ++i) {
    voxels.labels.push_back(i % 7 % 2);
    voxels.densities.push_back(0.5F + static_cast<float>(i % 5) / 4);
  }
  detector.phantom = {0,
                      {make_material(find_nist_material("G4_WATER").value()),
                       make_material(find_nist_material("G4_Al").value())},
                      0,
                      std::make_shared<model::Voxels>(voxels),
                      1,
                      {1, 1}};
  Problem problem = mixed_beam(5 * units::MeV, 300);
  problem.physics.processes.turn_on<Rayleigh>();
  problem.scores = {"track_length"};
  std::vector<std::uint64_t> cells(voxels.grid.count());
  Demands demands;
  demands.dose = {voxels.grid, no_index, cells.data()};
  for (Problem const& own : {problem, precise(problem)}) {
    shower::Setup const setup(detector, own, 1, demands);
    auto const tallies_and_dose = [&](PackStepper stepper) {
      std::ranges::fill(cells, 0);
      auto const tallies = all_tallies(setup, own.beam, stepper);
      return std::pair(tallies, cells);
    };
    auto const expected = tallies_and_dose(no_stepper);
    EXPECT_GT(std::ranges::max(expected.second), 0);
    for (PackStepper const stepper : usable_steppers()) {
      EXPECT_TRUE(tallies_and_dose(stepper) == expected) << stepper.name;
    }
  }
}

TEST(PackWorker, GivesTheScalarTalliesWithAndWithoutFieldScatteringAndFluctuations) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  for (int choice = 0; choice < 8; ++choice) {
    SCOPED_TRACE(choice);
    Problem problem = mixed_beam(200 * units::MeV, 30);
    if ((choice & 1) != 0) problem.field = {0, 0, 0};
    problem.physics.msc = (choice & 2) != 0;
    problem.physics.fluctuations = (choice & 4) != 0;
    expect_scalar_tallies(detector, problem);
  }
}

TEST(PackWorker, GivesTheScalarTalliesInTurnedAndCurvedVolumes) {
  for (char const* const name : {"testem3-composite", "simple-cms", "solenoid-collider"}) {
    for (Navigator const navigator : {Navigator::solids, Navigator::surfaces}) {
      SCOPED_TRACE(name);
      expect_scalar_tallies(catalogue_detector(name), mixed_beam(500 * units::MeV, 12),
                            {.event_energy{}, .sensitive{}, .navigator = navigator});
    }
  }
}

TEST(PackWorker, GivesEachEventItsScalarDepositsInAFieldMap) {
  model::Detector const detector = catalogue_detector("solenoid-collider");
  Problem problem = mixed_beam(500 * units::MeV, 3);
  problem.beam.events = 8;
  problem.field_map = std::make_shared<FieldMap>(
      read_field_map(SHOWERBENCH_SOURCE_DIR "/problems/fields/solenoid.txt"));
  expect_scalar_tallies(detector, problem, {{}, std::vector(detector.volumes.size(), true)});
}

TEST(PackWorker, LeavesTheOtherShowersToOtherThreadsUntilItHasStepped) {
  Problem problem = mixed_beam(10 * units::GeV, 100);
  problem.beam.direction = Vec3d{1, 0, 0};
  shower::Setup const setup(catalogue_detector("testem3-flat"), problem, 1);
  static std::optional<Primaries> primaries;
  primaries.emplace(problem.beam);
  PackStepper stepper = usable_steppers().front();
  stepper.step = [](TrackLanes& lanes, Action action) {
    primaries->cancel();
    usable_steppers().front().step(lanes, action);
  };
  Totals totals(setup.world().cell_count);
  EXPECT_EQ(transport_on_cpu(setup, {}, {.stepper = stepper}, *primaries, totals), 1);
}

}  // namespace
}  // namespace shower
