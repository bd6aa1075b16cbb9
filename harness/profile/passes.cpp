#include "profile/passes.hpp"

#include <algorithm>

#include "runner/meter.hpp"
#include "runner/sizing.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

constexpr char timing_mode[] = "gpu+sync";

/// A run, and what the engine's trace says beside its ranges.
struct Pass {
  Success success;
  std::vector<Headcount> population{};
  ActionSeconds cpu_actions{};
  std::optional<std::string> trace_fault{};
};

Pass run_pass(ProfilePlan const& plan, Job const& job) {
  if (auto const obstacle = find_obstacle(job)) throw *obstacle;
  note("tracing {}", job.key.name());
  Pass pass{execute_metered(plan.traced(job), plan.work, plan.time_left())};
  try {
    Path const file = plan.trace_of(job);
    if (!std::filesystem::exists(file)) throw InputError("the engine wrote no trace in this mode");
    JsonNode const data = load_json(file, 256 * mebibyte)["otherData"];
    std::optional<double> first;
    for (JsonNode const& entry : data["population"].elements()) {
      auto const parts = entry.elements();
      if (parts.size() != 3) entry.fail("expected seconds, tracks and rounds");
      double const seconds = parts[0].number();
      if (!first) first = seconds;
      pass.population.push_back({seconds - *first, parts[1].integer(0), parts[2].integer(0)});
    }
    for (auto const& [name, seconds] : data["cpu_actions"].members())
      pass.cpu_actions[name] = seconds.number();
    return pass;
  } catch (InputError const& error) {
    return {pass.success, {}, {}, without_private_words(error.what(), {plan.folder})};
  }
}

std::vector<KernelProfile> rank_kernels(ActionSeconds const& times,
                                        std::vector<KernelNeeds> const& needs) {
  double const total = sum_of(times, [](auto const& each) { return std::max(each.second, 0.0); });
  std::vector<KernelProfile> kernels;
  for (auto const& [name, seconds] : times) {
    if (seconds <= 0) continue;
    kernels.push_back({name, seconds, seconds / total});
    if (auto const* const own = find_by(needs, name, &KernelNeeds::name))
      kernels.back().needs = *own;
  }
  std::ranges::stable_sort(kernels, std::greater(), &KernelProfile::seconds);
  return kernels;
}

void add_kernels(CaseProfile& profile, ProfilePlan const& plan, Pass const& pass) {
  Sample const& sample = pass.success.samples[0];
  profile.kernels = rank_kernels(sample.actions.value_or(pass.cpu_actions),
                                 read_kernel_needs(pass.success.result));
  if (profile.kernels.empty()) throw Failure{Status::unsupported, "the engine timed none"};
  profile.kernel_mode = plan.timed.key.mode;
  if (!plan.uses_gpu()) return;
  KernelProfile const& longest = profile.kernels.front();
  profile.time_in_kernels = longest.seconds / longest.share / sample.transport_seconds;
  auto const& population = pass.population;
  for (Headcount const& count : population) {
    if (count.seconds <= population.back().seconds / 2) profile.middle_round = count.rounds;
  }
}

}  // namespace

ProfilePlan::ProfilePlan(Job const& given, Path traces, Seconds timeout)
    : job(given), timed(given), folder(std::move(traces)), deadline(Clock::now() + timeout) {
  job.division.slots.resize(1);
  timed.division = job.division;
  if (uses_gpu()) timed.key.mode = timing_mode;
}

Job ProfilePlan::traced(Job const& pass) const {
  Job copy = pass;
  copy.division.slots[0].environment["SHOWERBENCH_TRACE"] = trace_of(pass);
  return copy;
}

Path ProfilePlan::trace_of(Job const& pass) const {
  return folder / (pass.key == job.key ? "trace.json" : "trace-sync.json");
}

std::int64_t size_for_profile(ProfilePlan const& plan, double seconds) {
  auto const run = [&](Work const& work) {
    return execute(plan.job, work, plan.time_left()).samples[0];
  };
  note("sizing {}", plan.job.key.name());
  Sample const first = run({plan.job.problem.digest_primaries, 0, true});
  auto const probe = [&](std::int64_t primaries) { return run({primaries}).transport_seconds; };
  return find_size({first.primaries, first.transport_seconds}, 1, seconds, probe,
                   plan.job.engine->work_unit(plan.job))
      .primaries;
}

CaseProfile profile_engine(ProfilePlan const& plan) {
  Pass const first = run_pass(plan, plan.job);
  CaseProfile profile{plan.job.key, "", plan.job.engine->record(), "", first.success.samples[0]};
  profile.population = first.population;
  if (first.trace_fault) profile.gaps.push_back("No population of tracks: " + *first.trace_fault);
  try {
    add_kernels(profile, plan, plan.needs_second_pass() ? run_pass(plan, plan.timed) : first);
  } catch (Failure const& failure) {
    profile.gaps.push_back(
        fmt::format("No kernels' times from {}: {}", plan.timed.key.mode, failure.message));
  }
  return profile;
}

}  // namespace bench
