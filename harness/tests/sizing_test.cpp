#include "runner/sizing.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace bench {
namespace {

constexpr double target = 3;

/// A run takes a fixed time, and then a time for each primary.
struct Machine {
  double fixed_seconds;
  double rate;
  int probes = 0;
  double probe_seconds = 0;

  double seconds(std::int64_t primaries) const { return fixed_seconds + primaries / rate; }

  Size size(double expected_gain) {
    return find_size({16, seconds(16)}, expected_gain, target, [&](std::int64_t primaries) {
      ++probes;
      probe_seconds += seconds(primaries);
      return seconds(primaries);
    });
  }
};

TEST(Sizing, MeetsTheTargetFromALaptopToAGpuAtTheCostOfAboutOneRepeat) {
  for (double const fixed : {0.0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0}) {
    for (double const rate : {3.0, 30.0, 300.0, 3e3, 1e4, 4e4, 1e5, 3e5}) {
      SCOPED_TRACE(testing::Message() << fixed << " s and " << rate << " primaries/s");
      Machine machine{fixed, rate};
      EXPECT_NEAR(machine.seconds(machine.size(1).primaries), target, 0.2 * target);
      EXPECT_LT(machine.probe_seconds - machine.probes * fixed, 1.5 * target);
    }
  }
}

TEST(Sizing, GainOfAnotherProblemLeavesOneProbe) {
  Machine first{0.1, 80'000};
  Machine second{0.15, 50'000};
  Size const size = second.size(first.size(1).gain);
  EXPECT_GT(first.probes, 1);
  EXPECT_EQ(second.probes, 1);
  EXPECT_NEAR(second.seconds(size.primaries), target, 0.1 * target);
}

TEST(Sizing, SlowFirstProcessDoesNotSpoilTheSize) {
  Machine const machine{0.05, 80'000};
  Size const size = find_size({16, 0.4}, 1, target,
                              [&](std::int64_t primaries) { return machine.seconds(primaries); });
  EXPECT_NEAR(machine.seconds(size.primaries), target, 0.1 * target);
}

TEST(Sizing, IsCorrectedWhereTheTailGrowsWithTheRun) {
  auto const seconds = [](std::int64_t primaries) {
    return 0.09 * std::log(primaries) + primaries / 14e3;
  };
  constexpr double long_target = 6.5;
  Timing last;
  Size const found = find_size({16, seconds(16)}, 170, long_target, [&](std::int64_t primaries) {
    last = {primaries, seconds(primaries)};
    return last.seconds;
  });
  ASSERT_LT(seconds(found.primaries), 0.8 * long_target);
  Size const larger =
      corrected_size(found, last, seconds(found.primaries), long_target).value_or(found);
  EXPECT_NEAR(seconds(larger.primaries), long_target, 0.1 * long_target);
  EXPECT_FALSE(corrected_size(larger, last, seconds(larger.primaries), long_target));
}

TEST(Sizing, PrimaryLongerThanTheTargetGivesOne) {
  EXPECT_EQ((Machine{0, 0.1}.size(1).primaries), 1);
}

}  // namespace
}  // namespace bench
