#include "gate/work_trials.hpp"

#include "verdicts/work.hpp"

namespace bench {

InstructionCount WorkTrials::count(Job job, int trial) const {
  job.seed_offset = trial;
  return count_instructions(std::move(job), timeout_);
}

Measured WorkTrials::measure(Job const& job) {
  return measure_work([&](int trial) {
    if (trial == std::ssize(base_counts_)) base_counts_.push_back(count(base_, trial));
    InstructionCount const& old = base_counts_[trial];
    InstructionCount const now = count(job, trial);
    if (trial == 0) first_ = now.profile;
    return WorkTrial{std::log(now.profile.total / old.profile.total),
                     now.digest && now.digest == old.digest};
  });
}

Verdict WorkTrials::judge(Job const& job) try {
  Verdict verdict = judge_work(measure(job));
  if (!verdict.bad) return verdict;
  InstructionProfile const& old = base_counts_.front().profile;
  Words functions;
  for (auto const& [name, before, growth] : grown_functions(old, first_)) {
    functions.push_back(before * 100 < growth
                            ? name + " (new)"
                            : fmt::format("{} (+{:.1f}%)", name, 100 * growth / before));
  }
  if (!functions.empty())
    verdict.message = fmt::format("it takes more instructions, in {}", joined(functions, ", "));
  return verdict;
} catch (Failure const& failure) {
  return {.message = failure.message};
}

}  // namespace bench
