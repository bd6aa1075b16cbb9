#include "backend/track_service.hpp"

#include <gtest/gtest.h>

#include "backend/event_flow.hpp"
#include "backend/tests/problems.hpp"

namespace shower {
namespace {

/// Tracks of each kind and of up to 300 MeV, from the middle of the collider.
std::vector<Primary> tracks_of(std::uint64_t event) {
  std::vector<Primary> tracks;
  for (std::uint64_t i = 0; i < event % 7; ++i) {
    auto const step = static_cast<double>(i + 1);
    tracks.push_back({{0, 0, 0},
                      unit(Vec3d{1, step, static_cast<double>(event) / 10}),
                      50 * step,
                      static_cast<Particle>(i % 3),
                      0,
                      100 * event + i});
  }
  return tracks;
}

using Rows = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// Each event's deposits and the digest, with the events shared between so many threads.
std::pair<std::vector<Rows>, std::string> serve(RunOptions const& options, std::size_t threads) {
  model::Detector const detector = catalogue_detector("solenoid-collider");
  TrackService service(detector, mixed_beam(1, 1), options, {{}, sensitive_volumes(detector, {})});
  std::vector<Rows> events(30);
  std::vector<std::jthread> clients;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    clients.emplace_back([&, thread] {
      for (std::size_t event = thread; event < events.size(); event += threads) {
        for (ChannelHit const& hit : service.submit(tracks_of(event)).get().hits) {
          events[event].emplace_back(hit.channel(), hit.amount);
        }
      }
    });
  }
  clients.clear();
  return {events, service.totals().score(detector, Intake{}).digest};
}

TEST(TrackService, GivesEachEventItsOwnDepositsOnAnyThreads) {
  auto const alone = serve({}, 1);
  EXPECT_TRUE(alone.first[7].empty());
  EXPECT_GT(alone.first[6].size(), 5);
  EXPECT_EQ(serve({}, 5), alone);
}

TEST(TrackService, GivesTheSameOnAGpu) {
  if (auto const reason = why_no_gpu()) GTEST_SKIP() << *reason;
  RunOptions options;
  options.mode = Mode::gpu;
  options.track_slots = 20'000;
  options.threads = 1000;  // With threads to spare, small jobs go to the card too.
  auto const expected = serve({}, 1);
  for (std::size_t const threads : {1, 10}) EXPECT_EQ(serve(options, threads), expected);
}

}  // namespace
}  // namespace shower
