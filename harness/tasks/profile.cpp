#include "tasks/profile.hpp"

#include <algorithm>

#include "results/run_folder.hpp"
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

Path run_for_profile(ProfileOptions const& options, Workbench& bench, Case const& key) {
  if (!options.run.empty()) return find_run(options.run);
  auto const runs = runs_in(Path(options.results) / bench.system().name);
  if (!runs.empty()) return runs.front();
  note("{} has no run to store the profile in; making one of this case", bench.system().name);
  RunOptions first;
  static_cast<MeasureOptions&>(first) = options;
  first.catalog.selection.filters = {key.name()};
  first.results = options.results;
  first.repeats = 2;
  first.seconds = options.seconds;
  FinishedRun const run = perform_run(first, bench);
  if (run.was_interrupted) throw Interrupted();
  return run.folder;
}

std::optional<std::int64_t> kept_size(ProfileOptions const& options, Workbench const& bench,
                                      Job const& job) {
  SizeBook const sizes(Path(options.results) / bench.system().name, bench.detected(),
                       options.seconds);
  auto const size = sizes.find(job);
  return size ? std::optional(size->primaries) : std::nullopt;
}

void prepare_traces(Path const& folder) {
  make_writable_folder(folder);
  for (char const* file : {"trace.json", "trace-sync.json", "counters.csv", "timeline.nsys-rep"})
    std::filesystem::remove(folder / file);
}

}  // namespace bench
