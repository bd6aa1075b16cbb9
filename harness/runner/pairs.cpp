#include "runner/pairs.hpp"

namespace bench {

void time_in_pairs(Job const& old_job, Job const& new_job, Work const& repeat, Seconds timeout,
                   int count, Pairs& pairs) {
  // Short timings cancel more of the drift.
  Work const work{(repeat.primaries + 2) / 3, repeat.seconds / 3};
  auto const time = [&](Job const& job, std::vector<double>& times) {
    times.push_back(1 / overall_rate(require_success(execute(job, work, timeout)).samples));
  };
  for (int pair = 0; pair < count; ++pair) {
    if (pair % 2 == 0) time(old_job, pairs.old_seconds);
    time(new_job, pairs.new_seconds);
    if (pair % 2 == 1) time(old_job, pairs.old_seconds);
  }
}

Success require_success(Outcome outcome) {
  if (auto const* const failure = std::get_if<Failure>(&outcome)) throw *failure;
  return std::get<Success>(std::move(outcome));
}

}  // namespace bench
