#include "backend/pack_worker.hpp"

#include <gtest/gtest.h>

#include "backend/depth_first.hpp"
#include "backend/tests/problems.hpp"
#include "io/field_map_file.hpp"

namespace shower {
namespace {

/// Every tally and counter, then each event's deposits.
template<class Work>
std::vector<std::uint64_t> all_tallies(World const& world, Beam const& beam, Work const& work) {
  Primaries primaries(beam);
  Totals totals(world.cell_count);
  work(primaries, totals);
  EXPECT_GT(totals.count(Counter::charged_steps), 1000);
  std::vector<std::uint64_t> words = totals.packed();
  for (ChannelHit const& hit : totals.hits().take())
    words.insert(words.end(), {hit.key, hit.quanta});
  return words;
}

/// The worker for dosimetry takes any world, one track at a time.
void expect_scalar_tallies(model::Detector const& detector, Problem const& problem,
                           Demands const& demands = {}) {
  shower::Setup const setup(detector, problem, 1, demands);
  World const world = setup.world();
  auto const expected = all_tallies(world, problem.beam, [&](Primaries& primaries, Totals& totals) {
    depth_first::work_with_dosimetry(world, {}, primaries, totals);
  });
  for (PackStepper const stepper : usable_steppers()) {
    auto const found = all_tallies(world, problem.beam, [&](Primaries& primaries, Totals& totals) {
      work_in_packs(world, stepper, {}, primaries, totals);
    });
    EXPECT_TRUE(found == expected) << stepper.name;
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
  EXPECT_EQ(work_in_packs(setup.world(), stepper, {}, *primaries, totals), 1);
}

}  // namespace
}  // namespace shower
