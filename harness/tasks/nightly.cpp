#include "tasks/nightly.hpp"

#include "launch/source_tree.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "tasks/confirm.hpp"
#include "tasks/locations.hpp"
#include "tasks/run.hpp"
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

/// Goes on with a night that was cut short, with its own executable. None if a new one is due.
std::optional<FinishedRun> resume_night(NightlyOptions const& options, Workbench& bench,
                                        Shelf const& shelf) {
  auto const give_up = [](std::string_view reason) {
    note("{}; starting a new night", reason);
    return std::nullopt;
  };
  std::optional<Summary> summary;
  try {
    auto const folder = run_to_resume(bench.system_folder(options.results), options);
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

}  // namespace

void require_known_system(NightlyOptions const& options, Workbench const& bench) {
  if (options.catalog.system.empty() || bench.has_file() ||
      !runs_in(bench.system_folder(options.results)).empty()) {
    return;
  }
  throw InputError(
      "--system {}: it has no file and no results; the known systems are {}. For a new one, run "
      "'showerbench system detect --name NAME'",
      options.catalog.system, joined(known_systems(options.results), ", "));
}

void measure_night(NightlyOptions const& options, Workbench& bench) {
  Descriptor const turn = wait_for_turn();
  Path const system_folder = bench.system_folder(options.results);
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

}  // namespace bench
