#include "verdicts/work.hpp"

namespace bench {
namespace {

constexpr int least_trials = 4;
constexpr int most_trials = 10;
constexpr double work_alpha = 0.002;

/// Other showers take other work.
constexpr double least_change_with_other_digest = 0.03;

Verdict work_verdict(Measured const& change, bool is_sure, bool is_bad) {
  Ratio const ratio = Ratio::of_logarithm(change);
  if (!is_sure) return {"unchanged", false, std::nullopt, ratio};
  if (change.value < 0) return {"less-work", false, "it takes fewer instructions", ratio};
  return {"more-work", is_bad, "it takes more instructions", ratio};
}

}  // namespace

Verdict compare_work(CaseSummary const& earlier, CaseSummary const& row) {
  if (!(earlier.instructions > 0) || !(row.instructions > 0)) return {};
  double const change = std::log(*row.instructions / *earlier.instructions);
  bool const is_exact = row.digest && row.digest == earlier.digest;
  return work_verdict(
      {change, 0, 1},
      std::abs(change) > (is_exact ? least_change_of_work : least_change_with_other_digest), false);
}

Measured measure_work(std::function<WorkTrial(int)> const& trial) {
  auto const [first, is_exact] = trial(0);
  if (is_exact) return {first, 0, 1};
  if (first <= least_change_of_work) return {first, 0, 0};
  // The first has been chosen for being large, so it counts no further.
  std::vector<double> changes;
  while (true) {
    changes.push_back(trial(static_cast<int>(changes.size()) + 1).change);
    Measured const change = trimmed_mean(changes, 0);
    if (std::ssize(changes) < least_trials - 1) continue;
    if (change.value <= least_change_of_work || change.p_above() < work_alpha ||
        std::ssize(changes) == most_trials) {
      return change;
    }
  }
}

Verdict judge_work(Measured const& change) {
  bool const is_large = std::abs(change.value) > least_change_of_work;
  bool const is_sure = (change.value > 0 ? change : -change).p_above() < work_alpha;
  Verdict verdict = work_verdict(change, is_large && is_sure, true);
  if (change.value > least_change_of_work && !is_sure) {
    verdict.word = "inconclusive";
    verdict.message = "the count differs from one trial to the next";
  }
  return verdict;
}

}  // namespace bench
