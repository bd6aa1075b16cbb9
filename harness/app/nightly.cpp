#include <fmt/ranges.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "app/check.hpp"
#include "app/confirm.hpp"
#include "app/history.hpp"
#include "app/locations.hpp"
#include "app/resume.hpp"
#include "app/run.hpp"
#include "launch/source_tree.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "verdicts/replay.hpp"

namespace bench {
namespace {

/// Less than a day, so that each night measures its own commit.
constexpr double hours_to_resume = 20;

Path build_engine(NightlyOptions const& options, Workbench const& bench) {
  BuildOptions const& build = options.build;
  if (build.commands.empty() && !std::filesystem::exists(Path(build.source) / "CMakeLists.txt")) {
    throw InputError(
        "{}: no CMakeLists.txt there; give the checkout in --source, or a program in --engine",
        build.source);
  }
  Recipe const recipe =
      Recipe::from_options(build.commands, options.catalog.program, bench.system().modes);
  Descriptor const lock = wait_for_lock(build.source, "another build of " + build.source);
  note("building the engine in {}", build.source);
  try {
    return recipe.build(build.source);
  } catch (BuildFailure const& failure) {
    fmt::print(stderr, "{}", failure.log);
    throw;
  }
}

/// An engine of showers runs from the shelf, where a later build cannot change it. Any other may
/// need the files around it.
void take_engine(NightlyOptions const& options, Workbench& bench, Shelf const& shelf) {
  bool const is_built = options.catalog.engine.empty();
  Path const program = is_built ? build_engine(options, bench) : Path(options.catalog.engine);
  if (bench.simulates_showers()) return bench.use_program(shelf.keep(program));
  Path const folder = is_built ? options.build.source : ".";
  bench.use_program(program, folder);
  if (!loads_from(program, folder)) shelf.keep(program);
}

/// A slip of the keyboard would start a history that has nothing to be bad against.
void require_known_system(NightlyOptions const& options, Workbench const& bench) {
  if (options.catalog.system.empty() || bench.has_file() ||
      !runs_in(Path(options.results) / bench.system().name).empty()) {
    return;
  }
  throw InputError(
      "--system {}: it has no file and no results; the known systems are {}. For a new one, run "
      "'showerbench system detect --name NAME'",
      options.catalog.system, fmt::join(known_systems(options.results), ", "));
}

/// Goes on with a night that was cut short, with its own executable. None if a new one is due.
std::optional<FinishedRun> resume_night(NightlyOptions const& options, Workbench& bench,
                                        Shelf const& shelf) {
  auto const give_up = [](std::string_view reason) {
    note("{}; starting a new night", reason);
    return std::nullopt;
  };
  std::optional<Summary> summary;
  try {
    auto const folder = run_to_resume(Path(options.results) / bench.system().name, options);
    if (!folder) return std::nullopt;
    summary = RunRecord::load(*folder).summary();
    bool const is_open = std::filesystem::exists(shelf.mark(*folder));
    if (summary->pending.empty() && !options.retry && !is_open) return std::nullopt;
  } catch (InputError const& error) {
    return give_up(error.what());
  }
  if (summary->header.hours_since_start() > hours_to_resume) {
    return give_up(fmt::format("run {} is too old to resume", summary->header.run));
  }
  auto const kept = shelf.find(summary->header.sha256_of(bench.main_engine().name));
  kept&& bench.simulates_showers() ? bench.use_program(*kept) : take_engine(options, bench, shelf);
  try {
    return perform_run(options, bench);
  } catch (CannotResume const& error) {
    return give_up(error.what());
  }
}

/// The part of the night that needs the machine: build, run and confirm.
void measure_night(NightlyOptions const& options, Workbench& bench) {
  Descriptor const turn = wait_for_turn();
  Path const system_folder = Path(options.results) / bench.system().name;
  Shelf const shelf(options.work, bench.system());
  auto finished = resume_night(options, bench, shelf);
  if (!finished) {
    RunOptions run = options;
    run.resume = false;
    take_engine(options, bench, shelf);
    finished = perform_run(run, bench);
  }
  if (finished->was_interrupted) throw Interrupted();
  make_writable_folder(shelf.mark(finished->folder).parent_path());
  write_atomically(shelf.mark(finished->folder), "");
  confirm_newest(bench, system_folder, shelf, std::nullopt, Seconds(options.timeout));
  History const history = load_history(system_folder);
  Replay replay(history);
  replay.to_end();
  shelf.prune(history, replay.judge().wanted_programs());
}

}  // namespace

int nightly_command(NightlyOptions const& options) {
  Words const alarm = alarm_command(options.on_bad);
  if (options.dry_run) {
    Workbench bench(options.catalog, Seconds(options.timeout));
    require_known_system(options, bench);
    print_dry_run(options, bench);
    return exit_success;
  }
  catch_interrupts();
  if (is_launched()) {
    Workbench bench(options.catalog, Seconds(options.timeout));
    measure_night(options, bench);
    return exit_success;
  }

  // Whatever goes wrong from here on makes a bad night, of which the user must hear.
  std::string system = options.catalog.system.empty() ? "this machine" : options.catalog.system;
  std::optional<std::string> fault;
  int code = exit_failure;
  try {
    Workbench bench(options.catalog, Seconds(options.timeout));
    system = bench.system().name;
    require_known_system(options, bench);
    if (Launch const launch = bench.launch(options); !launch.is_needed()) {
      measure_night(options, bench);
    } else if (int const ending = launch.run(options.work); ending != exit_success) {
      code = ending;
      fault = "the job did not get to its end; its messages tell why";
    }
  } catch (Interrupted const&) {
    if (take_interrupt() == SIGINT) throw;
    fault = "a signal ended the night, as a cancelled job's or a time limit's does";
  } catch (InputError const& error) {
    code = exit_bad_input;
    fault = error.what();
  } catch (std::exception const& error) {
    fault = error.what();
  }
  if (fault) note("{}", *fault);

  JudgedSystems judged =
      judge_systems({Path(options.results) / system}, options.results, CheckOptions().max_age);
  std::vector<Judgement>& judgements = judged.judgements;
  if (fault) judgements[0].faults.insert(judgements[0].faults.begin(), *fault);
  Environment environment = {{"SHOWERBENCH_SYSTEM", system}};
  if (!options.no_report && !judged.histories[0].nights.empty()) {
    try {
      write_report(judged, options.report);
      environment["SHOWERBENCH_REPORT"] = std::filesystem::absolute(options.report);
    } catch (std::runtime_error const& error) {
      note("{}", error.what());
    }
  }
  raise_alarm(alarm, judgements, environment);
  VerdictOutput output = options.output;
  output.json = options.json;
  return publish(judgements, output) == exit_success ? exit_success : code;
}

}  // namespace bench
