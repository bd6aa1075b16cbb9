#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "profile/profile.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "support/words.hpp"
#include "tasks/profile.hpp"

namespace bench {
namespace {

// What a dry run shows in place of what only a real one can find.
constexpr std::int64_t example_primaries = 100'000;
constexpr std::int64_t example_round = 100;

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
  if (command.scratch.empty()) return line + ")";
  return fmt::format("mkdir -p {0}\n{1})\nrm -rf {0}", quoted(command.scratch), line);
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
  fmt::print("{}", json ? document_text({{"commands", steps}}) : script);
}

}  // namespace

int profile_command(ProfileOptions const& options) try {
  Seconds const timeout(options.timeout);
  Workbench bench(options);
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
  auto const [profile, file] = take_profile(options, bench, job, profilers, traces);
  fmt::print("{}", options.json ? profile_file_text(profile) : profile_as_text(profile));
  fmt::print(options.json ? stderr : stdout, "The traces are in {}\n{}\n", traces.string(),
             file.string());
  return exit_success;
} catch (Failure const& failure) {
  note("{}: {}: {}", options.name, name_of(failure.status), failure.message);
  return exit_failure;
}

}  // namespace bench
