#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iostream>
#include <random>

#include "verdicts/bisection.hpp"
#include "verdicts/change_points.hpp"
#include "verdicts/judge.hpp"

namespace bench {
namespace {

using testing::ElementsAre;

TEST(Statistics, StudentsTHasItsTabulatedValues) {
  EXPECT_NEAR((Measured{2 * 2.764, 4, 10}.p_above()), 0.01, 1e-5);
  EXPECT_NEAR((Measured{0, 4, 10}.margin()), 2 * 2.228, 1e-3);
}

TEST(Statistics, TrimmedMeanIgnoresAnOutlier) {
  Measured const mean = trimmed_mean({100, 1, 2, 3, 4}, 0.2);
  EXPECT_DOUBLE_EQ(mean.value, 3);
  // The winsorised values are 2, 2, 3, 4 and 4.
  EXPECT_DOUBLE_EQ(mean.variance, 4.0 / (3 * 2));
  EXPECT_EQ(mean.freedom, 2);
}

TEST(Statistics, HolmStopsAtTheFirstThatItKeeps) {
  EXPECT_THAT(holm({0.04, 0.01, 0.016, 0.03}, 0.05), ElementsAre(false, true, true, false));
}

TEST(Bisection, FindsEachCommitOrThoseThatHideIt) {
  for (std::size_t culprit = 1; culprit <= 16; ++culprit) {
    int steps = 0;
    auto const is_bad = [&](std::size_t index) { return ++steps, index >= culprit; };
    EXPECT_EQ(bisect(17, is_bad), std::pair(culprit, culprit));
    EXPECT_LE(steps, 4);
  }
  auto const with_gap = [](std::size_t index) {
    return index == 7 || index == 8 ? std::nullopt : std::optional(index > 8);
  };
  EXPECT_EQ(bisect(17, with_gap), std::pair(7UL, 9UL));
}

/// Nights of 80 cases with 5 repeats, 2% noise and 1% drift, which pairs share.
class SimulatedNights : public testing::Test {
 protected:
  static constexpr int count = 2000;
  static constexpr int cases = 80;

  double noise(double size) { return std::exp(size * normal_(random_)); }

  /// The case `slow` takes `factor` times as long.
  Night measure(int slow, double factor) {
    Night night;
    night.summary.header.effort = {5, 3};
    for (int index = 0; index < cases; ++index) {
      CaseSummary& row = night.summary.cases.emplace_back();
      row.key = {std::to_string(index), "gpu"};
      double const rate = 1000 * noise(0.01) / (index == slow ? factor : 1);
      for (int repeat = 0; repeat < 5; ++repeat) row.rates.push_back(rate * noise(0.02));
      row.primaries_per_s = {rate, std::nullopt};
    }
    judge.meet(night);
    return night;
  }

  std::vector<CaseVerdict> confirm(Night& night, int slow, double factor) {
    auto const screened = judge.assess(night);
    for (int index = 0; index < cases; ++index) {
      if (!screened[index].is_suspect) continue;
      Pairs& pairs = night.confirmations[screened[index].key.name()].pairs;
      for (int pair = 0; pair < confirming_pairs; ++pair) {
        pairs.old_seconds.push_back(noise(0.02));
        pairs.new_seconds.push_back(noise(0.02) * (index == slow ? factor : 1));
      }
    }
    return judge.assess(night);
  }

  /// The shares of the clean nights with an alarm, and of the slowdowns of 5% and 10% found.
  std::array<double, 3> simulate(bool confirms) {
    std::array<double, 3> shares{};
    auto const judged = [&](Night& night, int slow, double factor) {
      return confirms ? confirm(night, slow, factor) : judge.assess(night);
    };
    for (int index = 0; index < count; ++index) {
      for (int const size : {1, 2}) {
        Night trial = measure(index % cases, 1 + 0.05 * size);
        shares[size] +=
            judged(trial, index % cases, 1 + 0.05 * size)[index % cases].is_bad() ? 1.0 / count : 0;
      }
      Night& clean = nights.emplace_back(measure(-1, 1));
      auto const verdicts = judged(clean, -1, 1);
      shares[0] += std::ranges::any_of(verdicts, &CaseVerdict::is_bad) ? 1.0 / count : 0;
      judge.remember(clean, verdicts);
    }
    std::cout << "False alarms " << shares[0] << ", 5% found " << shares[1] << ", 10% found "
              << shares[2] << '\n';
    return shares;
  }

  std::deque<Night> nights;
  Judge judge;

 private:
  std::mt19937_64 random_{1};
  std::normal_distribution<double> normal_;
};

TEST_F(SimulatedNights, StayQuietAndFindSlowdowns) {
  auto const [false_alarms, found_5, found_10] = simulate(true);
  EXPECT_LE(false_alarms, 0.01);
  EXPECT_GE(found_5, 0.9);
  EXPECT_GE(found_10, 0.98);
}

TEST_F(SimulatedNights, StayQuietWithNoOldExecutable) {
  auto const [false_alarms, found_5, found_10] = simulate(false);
  EXPECT_LE(false_alarms, 0.01);
  EXPECT_GE(found_10, 0.9);
}

TEST(TwoRuns, NeedAWiderMarginOnNoisierHardware) {
  auto const slower_by_15_percent = [](std::string_view mode, double scatter) {
    return TimingEvidence{{0.14, 1e-6, 4}, {{0, 1e-6, 4}}, nullptr, mode, scatter * scatter};
  };
  auto const findings =
      judge_timings({slower_by_15_percent("cpu", 0.01), slower_by_15_percent("cpu", 0.1),
                     slower_by_15_percent("gpu", 0.01)});
  EXPECT_EQ(findings[0].kind, Pace::unchanged);
  EXPECT_TRUE(findings[0].is_suspect);
  EXPECT_EQ(findings[2].kind, Pace::slower_unconfirmed);
}

std::vector<double> noisy_series(std::size_t length, std::mt19937_64& random) {
  std::normal_distribution<double> normal(0, 0.014);
  std::vector<double> values(length);
  for (double& value : values) value = normal(random);
  return values;
}

TEST(ChangePoints, StepsAndAShortEpisodeAreFoundAndASpikeIsNot) {
  std::mt19937_64 random(1);
  auto values = noisy_series(1000, random);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] += (i >= 300 ? 0.06 : 0) + (i >= 600 && i < 608 ? 0.1 : 0) + (i == 800 ? 0.5 : 0);
  }
  auto const points = find_change_points(values, 80);
  ASSERT_EQ(points.size(), 3U);
  EXPECT_NEAR(points[0].index, 300, 1);
  EXPECT_NEAR(points[0].change.value, 0.06, 0.005);
  EXPECT_EQ(points[1].index, 600U);
  EXPECT_EQ(points[2].index, 608U);
}

TEST(ChangePoints, SuitesWithNoStepSeldomShowOne) {
  std::mt19937_64 random(1);
  for (std::size_t const length : {4, 8, 30, 200}) {
    std::size_t found = 0;
    for (int series = 0; series < 100 * 80; ++series) {
      found += !find_change_points(noisy_series(length, random), 80).empty();
    }
    EXPECT_LE(found, 3U) << "of 100 suites of " << length << " nights";
  }
}

}  // namespace
}  // namespace bench
