#include "runner/pairs.hpp"

namespace bench {

void time_in_pairs(Job const& old_job, Job const& new_job, Work const& work, Seconds timeout,
                   int count, Pairs& pairs) {
  auto const time = [&](Job const& job, std::vector<double>& times) {
    double seconds = 0;
    double primaries = 0;
    for (Sample const& sample : require_success(execute(job, work, timeout)).samples) {
      seconds += sample.transport_seconds;
      primaries += sample.primaries;
    }
    times.push_back(seconds / primaries);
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
