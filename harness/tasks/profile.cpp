#include "tasks/profile.hpp"

#include <algorithm>

#include "profile/profile.hpp"
#include "results/run_folder.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "tasks/run.hpp"

namespace bench {

Case case_to_profile(ProfileOptions const& options, Workbench& bench) {
  Selection selection = options.catalog.selection;
  selection.filters = {options.name};
  std::vector<Case> const cases = bench.select(selection);
  for (Case const& key : cases) {
    if (key.name() == options.name) return key;
    if (key.problem == cases[0].problem) continue;
    throw InputError("'{}' matches both {} and {}; name one case", options.name, cases[0].name(),
                     key.name());
  }
  auto const on_gpu = std::ranges::find(cases, "gpu", &Case::mode);
  return on_gpu == cases.end() ? cases[0] : *on_gpu;
}

Profilers profilers_for(ProfileOptions const& options, Workbench const& bench) {
  Profilers all = find_profilers(bench.detected().has_amd_gpu(), options.ncu, options.timeline);
  for (Profiler* const each : {&all.counters, &all.timeline}) {
    if (options.no_profilers) *each = {each->name, each->program, "--no-profilers"};
  }
  return all;
}

/// The one that is named, or the system's newest, or else a new one of this case.
static Path run_for_profile(ProfileOptions const& options, Workbench& bench, Case const& key) {
  if (!options.run.empty()) return find_run(options.run);
  auto const runs = runs_in(bench.system_folder(options.results));
  if (!runs.empty()) return runs.front();
  note("{} has no run to store the profile in; making one of this case", bench.system().name);
  RunOptions first;
  static_cast<MeasureOptions&>(first) = options;
  first.catalog.selection.filters = {key.name()};
  first.repeats = 2;
  first.seconds = options.seconds;
  FinishedRun const run = perform_run(first, bench);
  if (run.was_interrupted) throw Interrupted();
  return run.folder;
}

std::optional<std::int64_t> kept_size(ProfileOptions const& options, Workbench const& bench,
                                      Job const& job) {
  SizeBook const sizes(bench.system_folder(options.results), bench.detected(), options.seconds);
  auto const size = sizes.find(job);
  return size ? std::optional(size->primaries) : std::nullopt;
}

std::pair<CaseProfile, Path> take_profile(ProfileOptions const& options, Workbench& bench,
                                          Job const& job, Profilers const& profilers,
                                          Path const& traces) {
  make_writable_folder(traces);
  // The files of the last profile would pass for this one's.
  for (char const* name : {"trace.json", "trace-sync.json", "counters.csv", "timeline.nsys-rep"})
    std::filesystem::remove(traces / name);
  Path const file = study_file(run_for_profile(options, bench, job.key), "profiles", job.key);
  make_writable_folder(file.parent_path());
  std::string const started = format_date(std::time(nullptr));
  ProfilePlan plan(job, traces, Seconds(options.timeout));
  auto const size = kept_size(options, bench, job);
  plan.work = {size ? *size : size_for_profile(plan, options.seconds)};
  CaseProfile profile = profile_engine(plan);
  profile.started = started;
  profile.hardware = describe(bench.detected());
  if (plan.uses_gpu()) run_profilers(plan, profilers, options.top, profile);
  write_atomically(file, profile_file_text(profile));
  return {profile, file};
}

}  // namespace bench
