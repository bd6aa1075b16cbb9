#include <csignal>
#include <nlohmann/json.hpp>

#include "app/check.hpp"
#include "app/confirm.hpp"
#include "app/history.hpp"
#include "app/resume.hpp"
#include "app/run.hpp"
#include "launch/source_tree.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "verdicts/judgement.hpp"

namespace bench {
namespace {

/// Less than a day, so that each night measures its own commit.
constexpr double hours_to_resume = 20;

/// Tonight's executable, on the shelf, where a later build cannot change it.
Path build_engine(NightlyOptions const& options, Workbench const& bench, Shelf const& shelf) {
  if (!options.catalog.engine.empty()) return shelf.keep(options.catalog.engine);
  BuildOptions const& build = options.build;
  if (build.commands.empty() && !std::filesystem::exists(Path(build.source) / "CMakeLists.txt")) {
    throw InputError(
        "{}: no CMakeLists.txt there; give the checkout in --source, or a program in --engine",
        build.source);
  }
  Recipe const recipe = Recipe::from_options(build.commands, build.program, bench.system().modes);
  Descriptor const lock = wait_for_lock(build.source, "another build of " + build.source);
  note("building the engine in {}", build.source);
  try {
    return shelf.keep(recipe.build(build.source));
  } catch (BuildFailure const& failure) {
    fmt::print(stderr, "{}", failure.log);
    throw;
  }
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
  auto const program = shelf.find(summary->header, bench.main_engine().name);
  bench.use_program(program ? *program : build_engine(options, bench, shelf));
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
    bench.use_program(build_engine(options, bench, shelf));
    finished = perform_run(run, bench);
  }
  if (finished->was_interrupted) throw Interrupted();
  write_atomically(shelf.mark(finished->folder), "");
  History const history = load_history(system_folder);
  Judge const judge = replay(history);
  confirm_suspects(bench, history, judge, shelf, std::nullopt, Seconds(options.timeout));
  shelf.prune(history, judge, bench.main_engine().name);
}

}  // namespace

int nightly_command(NightlyOptions const& options) {
  Words const alarm = alarm_command(options.on_bad);
  if (options.dry_run) {
    Workbench bench(options.catalog, Seconds(options.timeout));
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

  History const history = load_history(Path(options.results) / system);
  std::vector judgements = {judge_newest(history)};
  if (fault) judgements[0].faults.insert(judgements[0].faults.begin(), *fault);
  Environment environment = {{"SHOWERBENCH_SYSTEM", system}};
  if (!options.no_report && !history.nights.empty()) {
    try {
      write_report(judgements,
                   Json::array({describe_history(history, make_timelines(history, {}))}),
                   options.report);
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
