#include <gtest/gtest.h>

#include <map>
#include <set>

#include "backend/cpu/host_tallies.hpp"
#include "backend/tests/problems.hpp"
#include "backend/tests/scenes.hpp"
#include "transport/actions/actions.hpp"

namespace shower {
namespace {

/// Follows showers one track at a time, and keeps each track as every action leaves it.
class Diary : public HostSink<all_features> {
 public:
  Diary(World const& world, std::uint64_t primaries) : HostSink(world) {
    for (std::uint64_t index = 0; index < primaries; ++index) {
      FullTrack track{};
      Action const action = start_primary(world, index, track, *this);
      emit(track, action);
    }
    for (std::size_t next = 0; next < states.size(); ++next) {
      FullTrack track = states[next].first;
      Action const action = with_action(
          states[next].second, [&](auto kind) { return perform<kind.value>(world, track, *this); });
      emit(track, action);
    }
  }

  void emit(FullTrack const& track, Action action) {
    if (action != Action::none) states.emplace_back(track, action);
  }

  std::vector<std::pair<FullTrack, Action>> states;
};

class TrackColumnsTest : public testing::Test {
 protected:
  static Problem two_events() {
    Problem problem = mixed_beam(30 * units::MeV, 6);
    problem.beam.events = 2;
    return problem;
  }

  static Demands with_all_columns() {
    Demands demands;
    demands.columns = all_columns;
    return demands;
  }

  TrackColumnsTest() {
    slice.weights = {1, 0.25};
    slice.lend_to(world.source);
  }

  shower::Setup const setup{cube_of(find_nist_material("G4_WATER").value(), 200), two_events(), 1,
                            with_all_columns()};
  World world = setup.world();
  Slice slice;
};

TEST_F(TrackColumnsTest, GiveEachTrackItsParentsEventAndWeightAndATimeThatLightAllows) {
  std::map<std::uint64_t, FullTrack> firsts;
  int direct_photons = 0;
  for (auto const& [track, action] : Diary(world, 12).states) {
    firsts.emplace(track.id, track);
    EXPECT_EQ(track.event, track.group / 6);
    EXPECT_EQ(track.weight, slice.weights[track.event]);
    constexpr double push = 2e-9;  // Of a primary, along its direction.
    double const distance = norm(track.position);
    EXPECT_GE(track.time * light_speed, distance - push);
    if (track.parent != 0) {
      EXPECT_GE(track.time, firsts.at(track.parent).time);
    } else if (track.particle == Particle::photon && track.energy == 30 && distance > push) {
      EXPECT_NEAR(track.time * light_speed, distance, push);
      ++direct_photons;
    }
  }
  EXPECT_GE(direct_photons, 3);
  EXPECT_EQ(std::ranges::count(firsts, 0, [](auto const& entry) { return entry.second.parent; }),
            12);
  EXPECT_GT(firsts.size(), 100);
}

TEST_F(TrackColumnsTest, TravelThroughAGpusQueuesWithTheSameBits) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  auto const key = [](FullTrack const& track) {
    return std::tuple(track.id, track.parent, track.event, track.weight, track.time, track.energy);
  };
  std::set<decltype(key({}))> expected;
  for (auto const& [track, action] : Diary(world, 12).states) expected.insert(key(track));
  auto const gpu = open_gpu(0);
  gpu->upload(setup, true);
  Executor& executor = gpu->add_executor(4096, false);
  executor.begin_slice(slice);
  int compared = 0;
  for (int round = 0; round < 20; ++round) {
    executor.run_round({0, round == 0 ? 12U : 0U});
    for (int queue = 0; queue < action_count; ++queue) {
      std::vector<FullTrack> tracks(executor.sizes()[queue]);
      executor.unload(static_cast<Action>(queue), tracks);
      executor.load(static_cast<Action>(queue), tracks);
      for (FullTrack const& track : tracks) EXPECT_TRUE(expected.contains(key(track)));
      compared += static_cast<int>(tracks.size());
    }
  }
  EXPECT_GT(compared, 50);
}

}  // namespace
}  // namespace shower
