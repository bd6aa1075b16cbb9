#include "backend/steps/step_service.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "backend/steps/winding.hpp"
#include "backend/tests/problems.hpp"
#include "core/parallel.hpp"

namespace shower {
namespace {

/// All that a track and its offspring did, in the order in which Geant4 would ask for it.
struct Story {
  void add(StepRecord const& record, std::uint32_t next, CpuRecorder& recorder) {
    if (FullTrack const* const track = record.put_off_at(next)) {
      StepRecord part;
      recorder.record(std::span(track, 1), part);
      ++parts;
      return add(part, part.read(part.start_of(0)).next, recorder);
    }
    most_rows = std::max(most_rows, record.size());
    std::vector<std::uint32_t> stack;
    while (next != no_index) {
      TrackRow const& row = record.read(next);
      next = note(row);
      auto const older = std::ssize(stack);
      for (TrackRow const* made = &row; (made = made->next_secondary()) != nullptr;)
        stack.insert(stack.begin() + older, note(*made));
    }
    for (; !stack.empty(); stack.pop_back()) add(record, stack.back(), recorder);
  }

  std::uint32_t note(TrackRow const& row) {
    numbers.insert(
        numbers.end(),
        {row.position.x, row.position.y, row.position.z, row.direction.x, row.energy, row.loss,
         row.length(), row.wait(), 1.0 * row.placement, static_cast<double>(row.ancestors),
         1.0 * static_cast<int>(row.particle), 1.0 * static_cast<int>(row.ended_by)});
    energy += row.loss;
    if (row.next == no_index && row.energy > 0) {
      energy += row.energy + (row.particle == Particle::positron ? 2 * electron_mass<> : 0);
    }
    return row.next;
  }

  std::vector<double> numbers;
  double energy = 0;  ///< Deposited, or left with tracks that the engine has not finished.
  int parts = 1;
  std::uint32_t most_rows = 0;
};

RowMemory host_rows(std::uint32_t count) { return std::make_shared<TrackRow[]>(count); }

TEST(StepRecord, KeepsItsRowsAsItGrows) {
  StepRecord record;
  for (std::uint32_t const count : {1000, 200'000, 1000}) {
    record.begin(300);
    for (std::uint32_t i = 0; i < count; ++i) record[i < 300 ? i : record.add()].next = i;
    for (std::uint32_t i = 0; i < count; ++i) ASSERT_EQ(record.read(i).next, i);
  }
}

TEST(RowArena, LendsNoRowTwiceAndTakesThemBack) {
  int slabs = 0;
  RowArena arena(
      [&](std::uint32_t count) {
        ++slabs;
        return host_rows(count);
      },
      100);
  std::array<std::unique_ptr<RowArena::Loan>, 8> loans;
  std::minstd_rand random(1);
  for (int turn = 0; turn < 1000; ++turn) {
    std::uint32_t const owner = random() % loans.size();
    auto& loan = loans[owner];
    if (loan) {
      for (TrackRow const& row : loan->rows()) ASSERT_EQ(row.next, owner);
    }
    loan.reset();
    loan = arena.lend(25);
    loan->keep(1 + random() % 25);
    for (TrackRow& row : loan->rows()) row.next = owner;
  }
  EXPECT_LE(slabs, 4);
}

TEST(RowArena, TakesNoMoreThanItsSlabs) {
  RowArena arena(host_rows, 100, 1);
  EXPECT_FALSE(arena.lend(101));
  auto const loan = arena.lend(80);
  EXPECT_FALSE(arena.lend(21));
  loan->keep(10);
  EXPECT_TRUE(arena.lend(90));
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

/// The last volume but one is handed back.
Demands demands_for(model::Detector const& detector) {
  Demands demands{.event_energy = 1 * units::GeV, .sensitive = {}};
  demands.hands_back.resize(detector.volumes.size());
  demands.hands_back[detector.volumes.size() - 2] = 1;
  return demands;
}

/// Returns whether the card did it.
bool record_anywhere(StepService& service, std::span<Primary const> tracks, StepRecord& record,
                     StepDesk& desk) {
  if (service.record_on_card(tracks, record, desk)) return true;
  service.record_on_core(tracks, record, desk);
  return false;
}

/// Of each track, when they are sent so many at a time, or alone and without packs.
std::vector<Story> stories(char const* name, Problem const& problem, RunOptions const& options,
                           std::size_t batch, double part_energy = HUGE_VAL) {
  model::Detector const detector = catalogue_detector(name);
  StepService service(detector, problem, options, demands_for(detector));
  StepDesk desk{
      {service.setup(), part_energy, batch == 1 ? no_stepper : usable_steppers().front()}};
  StepRecord record;
  std::vector<Primary> const tracks = some_tracks();
  std::vector<Story> all;
  for (std::size_t first = 0; first < tracks.size(); first += batch) {
    bool const on_card =
        record_anywhere(service, std::span(tracks).subspan(first, batch), record, desk);
    EXPECT_TRUE(on_card == (options.mode == Mode::gpu) ||
                problem.physics.processes.list == PhysicsList::precise);
    for (std::size_t i = 0; i < batch; ++i)
      all.emplace_back().add(record, record.start_of(i), desk.recorder);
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

/// As a card does it, with the rows of each pass in a random order.
Tape wound(StepRecord const& record, std::size_t primaries, RowArena& arena) {
  Tape tape{arena.lend(record.size()), record.size(), std::vector<std::uint32_t>(primaries)};
  std::vector<Winding::Note> notes(record.size(), {7, 7, 7, 7, 7});
  Winding const winding{&record.read(0), notes.data(), record.size(), tape.starts.data(),
                        tape.room->rows().data()};
  std::vector<std::uint32_t> rows(record.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::shuffle(rows.begin(), rows.end(), std::minstd_rand(1));
  for (std::uint32_t const row : rows) winding.measure(row);
  for (std::uint32_t const row : rows)
    winding.sum_families(row, [](std::uint32_t& sum, std::uint32_t more) { sum += more; });
  for (std::uint32_t const row : rows) winding.lay_out(row);
  std::exclusive_scan(tape.starts.begin(), tape.starts.end(), tape.starts.begin(), 0U);
  for (std::uint32_t const row : rows) winding.copy(row);
  return tape;
}

/// Its rows come as late as they may, and until then their place is spoilt.
class SlowLine : public RowLine {
 public:
  explicit SlowLine(std::size_t& brought) : brought_(brought) {}

  void start(std::span<TrackRow const> rows, TrackRow* to) override {
    wait();
    std::fill_n(to_ = to, rows.size(), TrackRow{});
    rows_ = rows;
    brought_ += rows.size();
  }

  void wait() override { std::ranges::copy(std::exchange(rows_, {}), to_); }

 private:
  std::size_t& brought_;
  std::span<TrackRow const> rows_;
  TrackRow* to_ = nullptr;
};

class Tapes : public testing::Test {
 protected:
  /// Records all the tracks at once, and tells each one's story.
  std::vector<Story> record(Problem const& problem, StepRecord& onto) {
    recorder_.reset();
    setup_.emplace(detector_, problem, 1, demands_for(detector_));
    CpuRecorder& recorder = recorder_.emplace(*setup_, HUGE_VAL);
    StepRecord plain;
    recorder.record(tracks_, plain);
    rows_ = plain.size();
    onto.adopt(wound(plain, tracks_.size(), arena_), reader_);
    std::vector<Story> all(tracks_.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i].add(plain, plain.start_of(i), recorder);
    return all;
  }

  void expect_story(StepRecord const& tape, std::size_t track, std::vector<Story> const& expected) {
    Story story;
    story.add(tape, tape.start_of(track), *recorder_);
    EXPECT_TRUE(story.numbers == expected[track].numbers) << track;
  }

  model::Detector detector_ = catalogue_detector("testem3-flat");
  std::vector<Primary> tracks_ = some_tracks();
  std::optional<shower::Setup> setup_;
  std::optional<CpuRecorder> recorder_;
  std::size_t rows_ = 0;
  std::size_t brought_ = 0;
  RowArena arena_{host_rows, 400'000};
  TapeReader reader_{arena_.lend(400), std::make_unique<SlowLine>(brought_)};
};

TEST_F(Tapes, GiveTheSameStepsAndBringEachRowOnce) {
  StepRecord tape;
  for (Problem const& problem : {mixed_beam(1, 1), precise(mixed_beam(1, 1))}) {
    std::vector<Story> const expected = record(problem, tape);
    brought_ = 0;
    for (std::size_t i = 0; i < tracks_.size(); ++i) expect_story(tape, i, expected);
    // But for the last step of each window.
    EXPECT_GE(brought_, rows_);
    EXPECT_LT(brought_, rows_ + rows_ / 50);
  }
}

TEST_F(Tapes, MayBeReadInAnyOrderAndByTurns) {
  std::array<StepRecord, 2> tapes;
  std::array const expected = {record(mixed_beam(1, 1), tapes[0]),
                               record(precise(mixed_beam(1, 1)), tapes[1])};
  std::minstd_rand random(1);
  for (int turn = 0; turn < 30; ++turn) {
    std::size_t const which = random() % 2;
    expect_story(tapes[which], random() % tracks_.size(), expected[which]);
  }
}

TEST_F(Tapes, LeaveNothingInTheWindowsWhenTheirRecordServesAgain) {
  StepRecord tape;
  record(mixed_beam(1, 1), tape);
  EXPECT_EQ(tape.read(0).energy, tracks_.front().energy);
  tracks_.front().energy *= 2;
  record(mixed_beam(1, 1), tape);
  EXPECT_EQ(tape.read(0).energy, tracks_.front().energy);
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

TEST(StepService, GivesManyThreadsTheirOwnStepsOnAGpuAndLeavesTheirCoresWhatDoesNotFit) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  Problem const problem = mixed_beam(1, 1);
  std::vector<Story> const expected = stories("testem3-flat", problem, {}, 1);
  model::Detector const detector = catalogue_detector("testem3-flat");
  RunOptions options;
  options.mode = Mode::gpu;
  options.threads = 1000;
  options.track_slots = 50'000;  // So that a slice has room for only some of the jobs.
  StepService service(detector, problem, options, demands_for(detector));
  constexpr int threads = 48;
  for_each_index(threads, threads, [&](std::size_t thread) {
    std::vector<Primary> const kinds = some_tracks();
    std::vector<Primary> tracks(thread == 0 ? 1000 : 4 + thread % 7);
    for (std::size_t i = 0; i < tracks.size(); ++i) tracks[i] = kinds[(thread + i) % kinds.size()];
    StepDesk desk{{service.setup(), 500 * units::MeV}};
    StepRecord record;
    EXPECT_EQ(record_anywhere(service, tracks, record, desk), thread > 0) << thread;
    for (std::size_t i = 0; i < std::min(tracks.size(), kinds.size()); ++i) {
      Story story;
      story.add(record, record.start_of(i), desk.recorder);
      EXPECT_TRUE(story.numbers == expected[(thread + i) % kinds.size()].numbers) << thread;
    }
  });
}

}  // namespace
}  // namespace shower
