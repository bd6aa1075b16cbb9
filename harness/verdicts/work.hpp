#pragma once

#include <functional>

#include "verdicts/verdict.hpp"

/// Verdicts on the instructions that a primary takes.
namespace bench {

/// A smaller change is never reported.
inline constexpr double least_change_of_work = 0.005;

/// Of two nights. It is never bad: whether the instructions cost time is for the timing to say.
Verdict compare_work(CaseSummary const& earlier, CaseSummary const& row);

/// The logarithm of new over old. `trial(n)` gives that of the nth trial, and whether both programs
/// did the very same work in it. If they did not, growth must show in several.
struct WorkTrial {
  double change;
  bool is_exact;
};
Measured measure_work(std::function<WorkTrial(int)> const& trial);

/// `more-work` is bad.
Verdict judge_work(Measured const& change);

}  // namespace bench
