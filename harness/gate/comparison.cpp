#include "gate/comparison.hpp"

#include "gate/work_trials.hpp"
#include "runner/measure.hpp"
#include "verdicts/kernels.hpp"
#include "verdicts/memory.hpp"
#include "verdicts/physics.hpp"
#include "verdicts/timing.hpp"

namespace bench {
namespace {

/// A few pairs screen a case. Only a suspect gets more, and those alone judge it.
Verdict compare_times(Job const& base, Job const& head, Work const& work,
                      ComparisonSettings const& settings) try {
  constexpr int screening_pairs = 6;
  constexpr double least_slowdown = 0.03;
  // A gate that cries wolf on a shared machine is soon turned off.
  constexpr double alpha = 0.001;
  constexpr double widest_doubt = 1.15;
  auto const time = [&](int count) {
    Pairs pairs;
    time_in_pairs(base, head, work, settings.timeout, count, pairs);
    return paired_change(pairs);
  };
  auto const is_sure = [&](Measured const& change) {
    return change.value > least_slowdown &&
           change.p_above(least_change) < alpha / static_cast<double>(settings.cases);
  };
  Measured change = time(screening_pairs);
  if (change.value > least_slowdown) {
    change = time(confirming_pairs);
    if (is_sure(change))
      return {"slower", true, "timed in turn with the base", Ratio::of_logarithm(change)};
  }
  Ratio const ratio = Ratio::of_logarithm(change);
  if (is_sure(-change)) return {"faster", false, std::nullopt, ratio};
  if (ratio.high > widest_doubt || (change.value > least_slowdown && ratio.low > 1))
    return {"inconclusive", false, "the timings scatter too widely to tell", ratio};
  return {"unchanged", false, std::nullopt, ratio};
} catch (Failure const& failure) {
  return {"failed", true, failure.message};
}

Verdict physics_of(CaseResult const* before, CaseResult const& after, std::size_t cases) {
  if (!after.digest_run) return {};
  if (auto const fault = find_unsoundness(after)) return *fault;
  return before && before->digest_run ? compare_physics(*before, after, cases) : Verdict{"new"};
}

/// From the first end that runs.
Work size_for(Job const* base, Job const& head, ComparisonSettings const& settings) {
  for (Job const* const job : {base, &head}) {
    try {
      if (job && !find_obstacle(*job))
        return size_quickly(*job, settings.seconds, settings.timeout);
    } catch (Failure const&) {
      continue;  // The measurement meets it again, and tells of it.
    }
  }
  return {head.problem.digest_primaries, settings.seconds};
}

}  // namespace

CaseVerdict compare_ends(Job const* base, Job const& head, ComparisonSettings const& settings) {
  Work const work = size_for(base, head, settings);
  std::optional<CaseResult> before;
  if (base) before = measure_once(*base, work, settings.timeout);
  if (before && before->status != Status::ok) before.reset();
  CaseResult const after = measure_once(head, work, settings.timeout);

  CaseVerdict verdicts{head.key};
  bool const is_ok = after.status == Status::ok;
  verdicts.completion = {name_of(after.status), is_failure(after.status) || (before && !is_ok),
                         after.message};
  if (!is_ok) return verdicts;
  verdicts.physics = physics_of(before ? &*before : nullptr, after, settings.cases);
  if (!before) {
    verdicts.time = {"new", false, "the base cannot run it"};
    return verdicts;
  }
  CaseSummary const old_row = summarise(*before);
  verdicts.memory = compare_memory({&old_row}, summarise(after));
  if (needs_gpu(head.key.mode)) verdicts.kernels = compare_kernels(*before, after);
  if (settings.counts_instructions && can_be_counted(head.key))
    verdicts.work = WorkTrials(*base, settings.timeout).judge(head);
  verdicts.time = compare_times(*base, head, work, settings);
  return verdicts;
}

}  // namespace bench
