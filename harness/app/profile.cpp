#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "app/run.hpp"
#include "profile/formats.hpp"
#include "profile/profilers.hpp"
#include "results/run_folder.hpp"
#include "runner/size_book.hpp"
#include "runner/turn.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

// What a dry run shows in place of what only a real one can find.
constexpr std::int64_t example_primaries = 100'000;
constexpr std::int64_t example_round = 100;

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

/// A shell's line that does the same.
std::string as_shell_line(Command const& command) {
  auto const quoted = [](std::string const& word) {
    auto const is_plain = [](unsigned char letter) {
      return std::isalnum(letter) || std::strchr("-_.,/=:+", letter);
    };
    return !word.empty() && std::ranges::all_of(word, is_plain) ? word : shell_word(word);
  };
  std::string line = fmt::format("(cd {} && printf %s {} |", quoted(command.folder),
                                 quoted(Json::parse(command.input).dump()));
  for (auto const& [name, value] : command.environment)
    line += fmt::format(" {}={}", name, quoted(value));
  for (std::string const& word : command.arguments) line += fmt::format(" {}", quoted(word));
  return line + ")";
}

void print_commands(ProfilePlan const& plan, Profilers const& profilers, bool json) {
  Json steps = Json::array();
  std::string script = fmt::format("mkdir -p {}\n", shell_word(plan.folder.string()));
  auto const add = [&](std::string const& purpose, Command const& command,
                       std::string const& absence = "") {
    script += fmt::format("\n# {}{}\n{}\n", one_line(purpose),
                          absence.empty() ? "" : ". It would not run: " + one_line(absence),
                          as_shell_line(command));
    steps.push_back({{"purpose", purpose},
                     {"command", command.arguments},
                     {"folder", command.folder.string()},
                     {"environment", command.environment},
                     {"input", Json::parse(command.input)},
                     {"reason_not_run", absence.empty() ? Json() : Json(absence)}});
  };
  add("The trace of " + plan.job.key.name(), engine_command(plan.traced(plan.job), plan.work));
  if (plan.needs_second_pass())
    add("The kernels' times", engine_command(plan.traced(plan.timed), plan.work));
  if (plan.uses_gpu()) {
    auto const& [counters, timeline] = profilers;
    add(counters.name + "; a real run keeps to the top kernels, halfway through",
        counters_command(plan, counters, {}, example_round), counters.absence);
    add(timeline.name, timeline_command(plan, timeline), timeline.absence);
  }
  fmt::print("{}", json ? json_text({{"format", file_format}, {"commands", steps}}) : script);
}

/// The one that is named, or the system's newest, or else a new one of this case.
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

/// Without the files of the last profile, which would pass for this one's.
void prepare_traces(Path const& folder) {
  make_writable_folder(folder);
  for (char const* file : {"trace.json", "trace-sync.json", "counters.csv", "timeline.nsys-rep"})
    std::filesystem::remove(folder / file);
}

}  // namespace

int profile_command(ProfileOptions const& options) try {
  Seconds const timeout(options.timeout);
  Workbench bench(options.catalog, timeout);
  Case const key = case_to_profile(options, bench);
  if (Launch const launch = bench.launch(options); launch.is_needed() && !options.dry_run)
    return launch.run(options.work);

  Job const job = bench.prepared_jobs({key}).front();
  if (!job.engine->simulates_showers())
    throw InputError("{}: a microbenchmark has no kernels or tracks to profile", key.name());
  Profilers const profilers = profilers_for(options, bench);
  Path const traces = std::filesystem::absolute(Path(options.work) / "profiles" /
                                                bench.system().name / key.problem / key.variant());
  // The modes of a dry run may be another node's.
  if (auto const obstacle = find_obstacle(job);
      obstacle && !(options.dry_run && obstacle->status == Status::unsupported))
    throw *obstacle;
  if (options.dry_run) {
    ProfilePlan plan(job, traces, timeout);
    plan.work = {kept_size(options, bench, job)
                     .value_or(plan.uses_gpu() ? example_primaries : job.problem.digest_primaries)};
    print_commands(plan, profilers, options.json);
    return exit_success;
  }

  catch_interrupts();
  Descriptor const turn = wait_for_turn();
  prepare_traces(traces);
  Path const file = run_for_profile(options, bench, key) / profile_file(key);
  make_writable_folder(file.parent_path());
  std::string const started = format_date(std::time(nullptr));
  ProfilePlan plan(job, traces, timeout);
  auto const size = kept_size(options, bench, job);
  plan.work = {size ? *size : size_for_profile(plan, options.seconds)};
  CaseProfile profile = profile_engine(plan);
  profile.started = started;
  profile.hardware = describe(bench.detected());
  if (plan.uses_gpu()) run_profilers(plan, profilers, options.top, profile);

  write_atomically(file, profile_file_text(profile));
  fmt::print("{}", options.json ? profile_file_text(profile) : profile_as_text(profile));
  fmt::print(options.json ? stderr : stdout, "The traces are in {}\n{}\n", traces.string(),
             file.string());
  return exit_success;
} catch (Failure const& failure) {
  note("{}: {}: {}", options.name, name_of(failure.status), failure.message);
  return exit_failure;
}

}  // namespace bench
