#include "backend/schedule/scheduler.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <numeric>

#include "backend/cpu/host_tallies.hpp"
#include "backend/run.hpp"
#include "backend/schedule/admission.hpp"
#include "backend/tests/problems.hpp"
#include "transport/actions/actions.hpp"
#include "transport/setup.hpp"

namespace shower {
namespace {

/// Works off queues as a GPU with one lane would, and checks what its kernels take on trust.
class HostExecutor final : public Executor, public HostSink<Features{Repertoire::surfaces}> {
 public:
  /// In the first `delay` rounds the primaries do not shower, as if they crossed a tracker.
  HostExecutor(World const& world, std::uint32_t capacity, int delay = 0)
      : HostSink(world), world_(world), capacity_(capacity), delay_(delay) {}

  [[nodiscard]] std::uint32_t capacity() const override { return capacity_; }

  [[nodiscard]] QueueSizes sizes() const override {
    QueueSizes sizes{};
    std::ranges::transform(queues_, sizes.begin(), [](auto& queue) { return queue.size(); });
    return sizes;
  }

  double energy() override {
    double sum = 0;
    for (std::deque<Track> const& tracks : queues_) {
      for (Track const& track : tracks) sum += track.energy;
    }
    return sum;
  }

  void run_round(Batch primaries) override {
    QueueSizes const at_start = sizes();
    for (std::uint64_t i = 0; i < primaries.count; ++i) {
      Track track{};
      emit(track, start_primary(world_, primaries.first + i, track, *this));
    }
    if (delay_-- > 0) return;
    for (int index = 0; index < action_count; ++index) {
      auto const action = static_cast<Action>(index);
      if (!has_turn(action, at_start)) continue;
      std::uint32_t const count = safe_count(world_.physics.list, action, sizes(), capacity_, 1);
      std::uint32_t const fliers =
          scatters_photons(action) ? room_for_photons(sizes(), capacity_) : 0;
      for (std::uint32_t place = 0; place < count; ++place) work_off_one(action, place < fliers);
    }
  }

  void unload(Action action, std::span<FullTrack> tracks) override {
    for (FullTrack& track : tracks) {
      track = {queue(action).back(), {}};
      queue(action).pop_back();
    }
    unloaded_ += tracks.size();
  }

  void load(Action action, std::span<FullTrack const> tracks) override {
    for (Track const& track : tracks) emit(track, action);
  }

  void drain(Totals& totals) override { HostSink::drain(totals); }

  void emit(Track const& track, Action action) {
    if (action == Action::none) return;
    queue(action).push_back(track);
    ASSERT_LE(queue(action).size(), capacity_);
  }

  [[nodiscard]] std::size_t unloaded() const { return unloaded_; }
  [[nodiscard]] std::size_t worked() const { return worked_; }

 private:
  std::deque<Track>& queue(Action action) { return queues_[static_cast<int>(action)]; }

  void work_off_one(Action action, bool and_fly) {
    Track track = queue(action).front();
    queue(action).pop_front();
    ++worked_;
    QueueSizes const before = sizes();
    Action next = action;
    while (next == action) {
      next =
          with_action(action, [&](auto kind) { return perform<kind.value>(world_, track, *this); });
    }
    for (int index = 0; index < action_count; ++index) {
      auto const output = static_cast<Action>(index);
      std::size_t const own = output == next ? 1 : 0;
      ASSERT_LE(queues_[index].size() - before[index] + own,
                yield(world_.physics.list, action, output));
    }
    if (and_fly && next == Action::photon_flight) next = fly_photon(world_, track, *this);
    emit(track, next);
  }

  World world_;
  std::uint32_t capacity_;
  int delay_;
  std::array<std::deque<Track>, action_count> queues_;
  std::size_t unloaded_ = 0;
  std::size_t worked_ = 0;
};

TEST(Scheduler, GivesTheCpusDigestWithQueuesOfAnySize) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  Problem problem = mixed_beam(10 * units::GeV, 6);
  problem.physics.processes.on.fill(true);  // So that the yields of each are checked.
  for (Problem const& own : {problem, precise(problem)}) {
    std::string const expected = run(detector, own, {}).scores.digest;
    shower::Setup const setup(detector, own, 1);
    World const world = setup.world();
    for (std::uint32_t const capacity : {64, 101, 100000}) {
      HostExecutor executor(world, capacity);
      Primaries primaries(own.beam);
      Totals totals(world.cell_count);
      transport_in_rounds(executor, {100000, 100}, primaries, totals);
      EXPECT_EQ(totals.score(detector, own.beam).digest, expected) << capacity;
      EXPECT_EQ(executor.unloaded() > 0, capacity < 1000) << capacity;
    }
  }
}

TEST(Scheduler, ParksNoTracksWherePhotonsScatterOften) {
  model::Detector const detector = catalogue_detector("testem15");
  Problem problem = mixed_beam(10 * units::GeV, 800);
  problem.physics.msc = false;
  shower::Setup const setup(detector, problem, 1);
  World const world = setup.world();
  constexpr std::uint32_t slots = 30000;
  HostExecutor executor(world, slots);
  Primaries primaries(problem.beam);
  Totals totals(world.cell_count);
  transport_in_rounds(executor, {slots, slots}, primaries, totals);
  EXPECT_EQ(executor.unloaded(), 0);
}

TEST(Scheduler, LeavesTheLastTracksToTheHostWithTheSameDigest) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  Problem const problem = mixed_beam(10 * units::GeV, 6);
  shower::Setup const setup(detector, problem, 1);
  World const world = setup.world();
  HostExecutor executor(world, 100000);
  Primaries primaries(problem.beam);
  Totals totals(world.cell_count);
  transport_in_rounds(executor, {100000, 100, &world, 3}, primaries, totals);
  EXPECT_EQ(totals.score(detector, problem.beam).digest, run(detector, problem, {}).scores.digest);
  EXPECT_GT(executor.unloaded(), 0);
}

TEST(Scheduler, KeepsPrimariesThatAreSlowToShowerFromTheHost) {
  model::Detector const detector = catalogue_detector("testem3-flat");
  Problem const problem = mixed_beam(10 * units::GeV, 6);
  shower::Setup const setup(detector, problem, 1);
  World const world = setup.world();
  auto const work_of = [&](int delay) {
    HostExecutor executor(world, 100000, delay);
    Primaries primaries(problem.beam);
    Totals totals(world.cell_count);
    transport_in_rounds(executor, {100000, 100, &world}, primaries, totals);
    return std::pair(executor.worked(), totals.packed());
  };
  auto const [prompt_work, prompt_tallies] = work_of(0);
  auto const [late_work, late_tallies] = work_of(200);
  EXPECT_GT(late_work, 0.9 * static_cast<double>(prompt_work));
  EXPECT_TRUE(late_tallies == prompt_tallies);
}

/// A shower's tracks in flight by its age in rounds: one until it starts, then a gamma
/// distribution.
struct Profile {
  int delay;
  double scale;
  double track_rounds;

  [[nodiscard]] double tracks(int age) const {
    if (age <= delay) return 1;
    double const x = (age - delay) / scale;
    return track_rounds * x * x * x * std::exp(-x) / (6 * scale);
  }

  /// The part of its energy that they hold.
  [[nodiscard]] double energy(int age) const {
    double const x = std::max(age - delay, 0) / scale;
    return (1 + x + x * x / 2) * std::exp(-x);
  }
};

TEST(Admission, HoldsThePopulationNearItsTarget) {
  constexpr double target = 1.5e6;
  constexpr double primary_energy = 10 * units::GeV;
  constexpr int rounds = 4000;
  // From a dense calorimeter at the gun to light ones behind air or a tracker, and a thin foil.
  for (Profile const profile :
       {Profile{0, 6, 6e3}, Profile{2, 9, 13e3}, Profile{30, 16, 40e3}, Profile{130, 10, 14e3},
        Profile{300, 20, 20e3}, Profile{0, 1, 20}}) {
    Admission admission(target, primary_energy);
    std::vector<double> populations(2 * rounds);
    std::vector<double> energies(2 * rounds);
    for (int round = 0; round < rounds; ++round) {
      auto const started = static_cast<double>(admission.next(populations[round], energies[round]));
      for (int age = 0; age < profile.delay + 30 * profile.scale; ++age) {
        populations[round + 1 + age] += started * profile.tracks(age);
        energies[round + 1 + age] += started * profile.energy(age) * primary_energy;
      }
    }
    populations.resize(rounds);
    double const late_mean =
        std::accumulate(populations.end() - rounds / 2, populations.end(), 0.0) / (0.5 * rounds);
    EXPECT_LT(std::ranges::max(populations), 1.3 * target) << profile.track_rounds;
    EXPECT_GT(late_mean, 0.75 * target) << profile.track_rounds;
  }
}

}  // namespace
}  // namespace shower
