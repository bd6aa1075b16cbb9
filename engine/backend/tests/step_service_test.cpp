#include "backend/step_service.hpp"

#include <gtest/gtest.h>

#include <random>

#include "backend/tests/problems.hpp"

namespace shower {
namespace {

/// All that a track and its offspring did, in the order of their links.
struct Story {
  void add(StepRecord const& record, std::uint32_t first, CpuRecorder& recorder) {
    if (FullTrack const* const track = record.put_off_at(first)) {
      StepRecord part;
      recorder.record(std::span(track, 1), part);
      ++parts;
      return add(part, part.start_of(0), recorder);
    }
    most_rows = std::max(most_rows, record.size());
    for (std::uint32_t index = first; index != no_index; index = record.next_step(index)) {
      TrackRow const& row = record[index];
      numbers.insert(numbers.end(),
                     {row.position.x, row.position.y, row.position.z, row.direction.x, row.energy,
                      row.loss, row.length, row.wait, 1.0 * row.placement});
      energy += row.loss;
      if (record.next_step(index) == no_index && row.energy > 0) {
        energy += row.energy + (row.particle == Particle::positron ? 2 * electron_mass<> : 0);
      }
      if (index == first) continue;
      for (std::uint32_t made = index; (made = record.next_secondary(made)) != no_index;)
        add(record, made, recorder);
    }
  }

  std::vector<double> numbers;
  double energy = 0;  ///< Deposited, or left with tracks that the engine has not finished.
  int parts = 1;
  std::uint32_t most_rows = 0;
};

TEST(StepRecord, KeepsItsRowsAsItGrowsAndThenLittleMemory) {
  StepRecord record;
  for (std::uint32_t const count : {1000, 200'000}) {
    for (std::uint32_t i = 0; i < count; ++i) record[record.add()].previous = i;
    for (std::uint32_t i = 0; i < count; ++i) ASSERT_EQ(record[i].previous, i);
    record.clear();
    EXPECT_EQ(record.capacity(), count == 1000 ? 1024 : 0);
  }
}

TEST(RowArena, LendsNoRowTwiceAndTakesBackWhatRecordsBorrowed) {
  int slabs = 0;
  RowArena arena(
      [&](std::uint32_t count) {
        ++slabs;
        return std::make_shared<TrackRow[]>(count);
      },
      100);
  std::array<StepRecord, 8> records;
  std::minstd_rand random(1);
  for (int turn = 0; turn < 1000; ++turn) {
    std::uint32_t const owner = random() % records.size();
    StepRecord& record = records[owner];
    for (std::uint32_t i = 0; i < record.size(); ++i) ASSERT_EQ(record[i].previous, owner);
    record.clear();
    std::uint32_t const count = turn == 500 ? 150 : 1 + random() % 25;
    record.borrow(arena.lend(count), count);
    for (std::uint32_t i = 0; i < count; ++i) record[i].previous = owner;
  }
  EXPECT_LE(slabs, 4);
}

std::vector<Primary> some_tracks() {
  std::vector<Primary> tracks;
  for (std::uint64_t i = 0; i < 12; ++i) {
    auto const step = static_cast<double>(i + 1);
    tracks.push_back({{0, 0, 0},
                      unit(Vec3d{3, step, 1}),
                      50 * step,
                      i % 2 == 0 ? Particle::electron : Particle::photon,
                      0,
                      i});
  }
  return tracks;
}

/// Of each track, when they are sent so many at a time, or alone and without packs. The last volume
/// but one is handed back.
std::vector<Story> stories(char const* name, Problem const& problem, RunOptions const& options,
                           std::size_t batch, double part_energy = HUGE_VAL) {
  model::Detector const detector = catalogue_detector(name);
  Demands demands{.event_energy = 1 * units::GeV, .sensitive = {}};
  demands.hands_back.resize(detector.volumes.size());
  demands.hands_back[detector.volumes.size() - 2] = 1;
  StepService service(detector, problem, options, demands);
  CpuRecorder recorder(service.setup(), part_energy,
                       batch == 1 ? no_stepper : usable_steppers().front());
  StepRecord record;
  std::vector<Primary> const tracks = some_tracks();
  std::vector<Story> all;
  for (std::size_t first = 0; first < tracks.size(); first += batch) {
    bool const on_card = service.record(std::span(tracks).subspan(first, batch), record, recorder);
    EXPECT_TRUE(on_card == (options.mode == Mode::gpu) ||
                problem.physics.processes.list == PhysicsList::precise);
    for (std::size_t i = 0; i < batch; ++i)
      all.emplace_back().add(record, record.start_of(i), recorder);
  }
  return all;
}

void expect_same_stories(RunOptions const& options) {
  for (char const* const name : {"testem3-flat", "simple-cms"}) {
    for (Problem const& problem : {mixed_beam(1, 1), precise(mixed_beam(1, 1))}) {
      std::vector<Story> const alone = stories(name, problem, {}, 1);
      std::vector<Story> const together = stories(name, problem, options, 4);
      for (std::size_t i = 0; i < alone.size(); ++i) {
        EXPECT_TRUE(together[i].numbers == alone[i].numbers) << name << " " << i;
        EXPECT_NEAR(alone[i].energy, some_tracks()[i].energy, 1e-6) << name << " " << i;
      }
    }
  }
}

TEST(StepService, GivesEachTrackItsOwnStepsWithAllItsEnergy) { expect_same_stories({}); }

TEST(StepService, GivesTheSameStepsInSmallParts) {
  for (Problem const& problem : {mixed_beam(1, 1), precise(mixed_beam(1, 1))}) {
    std::vector<Story> const whole = stories("testem3-flat", problem, {}, 1);
    std::vector<Story> const parted = stories("testem3-flat", problem, {}, 1, 30 * units::MeV);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      EXPECT_TRUE(parted[i].numbers == whole[i].numbers) << i;
    }
    EXPECT_GT(parted.back().parts, 10);
    EXPECT_LT(parted.back().most_rows, whole.back().most_rows / 4);
  }
}

TEST(StepService, GivesTheSameOnAGpu) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  RunOptions options;
  options.mode = Mode::gpu;
  options.threads = 1000;  // With threads to spare, small jobs go to the card too.
  for (std::uint64_t const slots : {200, 100'000}) {
    options.track_slots = slots;
    expect_same_stories(options);
  }
}

}  // namespace
}  // namespace shower
