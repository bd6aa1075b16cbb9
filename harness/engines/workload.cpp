#include "engines/workload.hpp"

namespace bench {
namespace {

std::int64_t divide_up(std::int64_t count, std::int64_t unit) { return (count + unit - 1) / unit; }

Workload least_on_any_system(Problem const& problem) {
  // Events of one primary allow any amount of work: a whole event is too long for a few cores.
  return {1, problem.event_file ? problem.event_file->primaries : 1};
}

}  // namespace

Workload least_workload(Job const& job) {
  Problem const& problem = job.problem;
  Workload least = least_on_any_system(problem);
  if (!needs_geant4(job.key.mode)) return least;
  least.batches =
      divide_up(job.division.cores, problem.event_file ? problem.event_file->events : 1);
  // A thread waits for its event, so small events would leave the GPU nearly empty.
  if (needs_gpu(job.key.mode) && !problem.event_file) least.per_batch = problem.per_event;
  return least;
}

Workload workload_of(Job const& job, Work const& work) {
  Workload const least =
      work.is_for_digest ? least_on_any_system(job.problem) : least_workload(job);
  return {divide_up(work.primaries, least.primaries()) * least.batches, least.per_batch};
}

}  // namespace bench
