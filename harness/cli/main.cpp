#include <malloc.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "catalog/suite.hpp"
#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// Unlike CLI::Range, it refuses NaN and has a short message.
CLI::Validator number_from(double least, double most) {
  auto const check = [=](std::string const& text) {
    char* end = nullptr;
    double const value = std::strtod(text.c_str(), &end);
    if (*end == '\0' && value >= least && value <= most) return std::string();
    return fmt::format("expected a number from {} to {}, found '{}'", least, most, text);
  };
  return {check, ""};
}

template<std::size_t Count>
CLI::Validator one_of(std::array<std::string_view, Count> const& names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

/// Gives one command its options, and binds them to the members of its struct.
class Usage {
 public:
  explicit Usage(CLI::App& command) : command_(command) {}

  void add_options(ListOptions& options) {
    add_places(options.catalog);
    add_selection(options.catalog.selection);
    add_json(options.json);
  }

  void add_options(DetectOptions& options) {
    add_option("--name", options.name, "The system's name (default: from its hardware)");
    add_option("--output", options.output, "The file (default: systems/NAME.json)");
    command_.add_flag("--force", options.force, "Replace the file if it exists");
    add_json(options.json);
  }

  void add_options(RunOptions& options) {
    add_measure_options(options);
    add_selection(options.catalog.selection);
    add_results(options.results);
    add_number("--repeats", options.repeats, 1, 1000, "Timed repeats (full: 5, quick: 2)");
    add_seconds(options.seconds, "Length of a repeat (default: 3)");
    auto* const resume =
        command_.add_flag("--resume", options.resume, "Finish or add to the system's newest run");
    command_.add_flag("--retry", options.retry, "Run the failed cases again")->needs(resume);
    command_.add_flag("--resize", options.resize, "Size the cases anew");
    command_.add_flag("--no-tuning", options.no_tuning, "Ignore the settings that tune has stored");
    command_.add_flag("--no-energy", options.no_energy,
                      "Read no power, clocks or users of the card");
    command_.add_flag("--dry-run", options.dry_run,
                      "Print the cases, the time and any job script; run nothing");
  }

  void add_options(ShowOptions& options) {
    add_option("run", options.run, "A run's folder, or a folder above it for the newest")
        ->required();
    add_filters(options.filters);
    add_json(options.json);
  }

  void add_options(FetchOptions& options) {
    add_option("--data", options.data, "The folder to save the files in")->required();
    add_problems(options.catalog);
    add_with_shipped(options.catalog);
    add_problem_filters(options.catalog.selection);
    command_.add_flag("--dry-run", options.dry_run, "Print the addresses; download nothing");
    add_json(options.json);
  }

  void add_options(VersusOptions& options) {
    add_option("a", options.a, "A run, or a system's name or folder for its newest")->required();
    add_option("b", options.b, "Another. Each ratio is its rate over the first's")->required();
    add_results(options.results);
    add_filters(options.filters);
    add_json(options.json);
  }

  void add_options(PruneOptions& options) {
    add_option("results,--results", options.results, "The folder of results, or of one system's")
        ->required();
    add_option("--keep", options.keep, "How many of each system's newest runs stay whole")
        ->check(number_from(0, 1e6))
        ->required();
    add_option("--system", options.system, "Only this system (default: all)");
    command_.add_flag("--dry-run", options.dry_run, "Print the sizes; change nothing");
    add_json(options.json);
  }

  void add_options(CompletionOptions& options) {
    add_option("shell", options.shell, "The shell")
        ->check(CLI::IsMember({"bash", "zsh"}))
        ->required();
  }

  void add_options(CompareOptions& options) {
    add_option("old", options.old_run, "The run that is the baseline")->required();
    add_option("new", options.new_run, "The run to judge")->required();
    add_verdict_output(options.output);
    add_json(options.output.json);
  }

  void add_options(CheckOptions& options) {
    add_store(options.store);
    add_filters(options.filters);
    add_max_age(options.store.max_age);
    add_on_bad(options.on_bad);
    add_verdict_output(options.output);
    add_json(options.output.json);
  }

  void add_options(AcceptOptions& options) {
    add_store(options.store);
    add_filters(options.filters);
    add_option("--reason", options.reason, "Why the change is intended");
    add_repeated("--aspect", options.aspects, "Only this of a case's verdicts")
        ->delimiter(',')
        ->check(CLI::IsMember({"time", "physics", "memory", "completion"}));
    add_max_age(options.store.max_age);
    command_.add_flag("--undo", options.undo, "Withdraw the last acceptance")
        ->excludes("--aspect", "--filter");
  }

  void add_options(HistoryOptions& options) {
    add_store(options.store);
    add_filters(options.filters);
    add_json(options.json);
  }

  void add_options(ReportOptions& options) {
    add_store(options.store);
    add_max_age(options.store.max_age);
    add_option("-o,--output", options.output, "The page");
  }

  void add_options(ConfirmOptions& options) {
    add_measure_options(options);
    add_results(options.results);
    add_option("--previous", options.previous,
               "The old executable (default: one that nightly kept)")
        ->check(CLI::ExistingFile);
  }

  void add_options(NightlyOptions& options) {
    add_options(static_cast<RunOptions&>(options));
    options.is_nightly = true;
    add_build(options.build, options);
    add_on_bad(options.on_bad);
    add_verdict_output(options.output);
    add_option("--report", options.report, "The page");
    command_.add_flag("--no-report", options.no_report, "Write no page");
  }

  void add_options(BisectOptions& options) {
    add_option("range", options.range, "The commits, as GOOD..BAD")->required();
    add_repeated("case,--filter", options.catalog.selection.filters,
                 "The case, as PROBLEM/MODE, if there are several");
    add_choices(options.catalog.selection.choices);
    add_measure_options(options);
    add_build(options.build, options);
    add_option("--for", options.aspect, "The change to look for (default: any)")
        ->check(CLI::IsMember({"time", "work", "physics"}));
    add_seconds(options.seconds, "Length of a run for physics; a timing takes a third");
  }

  void add_options(GateOptions& options) {
    add_option("range", options.range, "The change, as BASE..HEAD")->required();
    add_measure_options(options);
    add_selection(options.catalog.selection);
    add_build(options.build, options);
    add_verdict_output(options.output);
    add_seconds(options.seconds, "Length of a run for tallies and memory; a timing takes a third");
  }

  void add_study(StudyOptions& options) {
    add_repeated("case,--filter", options.catalog.selection.filters, "The case, as PROBLEM/MODE")
        ->required();
    add_choices(options.catalog.selection.choices);
    add_measure_options(options);
    command_.get_option("--timeout")->description("Seconds that one process may take");
    add_results(options.results);
    add_option("--plots", options.plots, "Draw the figures in this folder");
  }

  void add_options(TuneOptions& options) {
    add_study(options);
    add_number("--budget", options.budget, 0.01, 1e6,
               "Seconds in all (default: 110; with --sweep or --accuracy, 3600)");
    add_number("--memory", options.memory, 1e-6, 1e6,
               "GB that it may use, on the card and on the host");
    add_seconds(options.seconds, "Length of a trial (default: 1)");
    add_number("--pairs", options.pairs, 3, 1000, "Pairs that confirm the winner");
    add_repeated("--start", options.start, "Start the search from this setting")
        ->type_name("NAME=VALUE");
    add_repeated("--values", options.values, "Try these values of a setting")
        ->type_name("NAME=VALUE,...");
    command_.add_flag("--sweep", options.sweep, "After the search, try every combination");
    auto* const accuracy =
        add_option("--accuracy", options.accuracy,
                   "Show the fastest range cut and precision within this error; never applied")
            ->type_name("PERCENT")
            ->check(number_from(0, 100));
    add_list("--range-cuts", options.range_cuts, "Those to try, in cm")
        ->check(number_from(1e-10, 1e10))
        ->needs(accuracy);
    command_.add_flag("--resume", options.resume, "Go on from the stored trials");
  }

  void add_options(ScaleOptions& options) {
    add_study(options);
    add_list("--over", options.over, "What to add (default: whatever the mode can)")
        ->check(CLI::IsMember({"threads", "ranks"}));
    add_list("--kind", options.kinds, "Fixed work, or fixed for each (default: both)")
        ->check(CLI::IsMember({"strong", "weak"}));
    add_list("--threads", options.threads, "Counts (default: 1, 2, 4... up to the cores)")
        ->check(number_from(1, 4096));
    add_list("--ranks", options.ranks, "Counts (default: up to the cores, or the GPUs)")
        ->check(number_from(1, 1e6));
    add_number("--threads-per-rank", options.threads_per_rank, 1, 4096, "Default: 1 in cpu mode");
    add_number("--nodes", options.nodes, 1, 1e5, "Nodes for the ranks, and of a Slurm job");
    add_option("--mpirun", options.mpirun, "What starts the ranks, such as 'srun --mpi=pmix'")
        ->type_name("COMMAND");
    add_number("--repeats", options.repeats, 1, 1000, "Timed repeats of each point");
    add_seconds(options.seconds, "Length of a repeat with the most workers");
  }

  void add_options(ProfileOptions& options) {
    add_option("case", options.name, "PROBLEM/MODE, or PROBLEM for gpu if there is one")
        ->required();
    add_choices(options.catalog.selection.choices);
    add_measure_options(options);
    add_results(options.results);
    add_option("--run", options.run, "The run to store it in (default: the system's newest)")
        ->check(CLI::ExistingDirectory);
    add_seconds(options.seconds, "Length of each process's transport");
    add_number("--top", options.top, 1, 100, "How many kernels Nsight Compute is to look at");
    add_option("--ncu", options.ncu, "Nsight Compute (default: ncu, where it is found)");
    add_option("--timeline", options.timeline,
               "nsys, rocprofv3 or rocprof (default: the card's, where it is found)");
    command_.add_flag("--no-profilers", options.no_profilers, "Run neither")
        ->excludes("--ncu", "--timeline");
    command_.add_flag("--dry-run", options.dry_run, "Print the commands; run nothing");
  }

  void add_options(ImportOptions& options) {
    add_option("folder", options.folder, "One machine's folder of that suite's results")
        ->required()
        ->check(CLI::ExistingDirectory);
    add_results(options.results);
    add_option("--system", options.system, "The system's name (default: the folder's)");
    add_option("--cpu", options.cpu, "The CPU's model, which the suite does not record");
    add_option("--gpu", options.gpu, "The GPU's name (default: from a raw output)");
    add_number("--cores", options.cores, 1, 4096,
               "Of one instance (default: its number of events)");
    add_option("--date", options.date, "When it ran, as 2025-04-20 (default: now)");
    add_option("--commit", options.commit, "The commit of Celeritas that it ran");
    add_json(options.json);
  }

  void add_options(ValidateOptions& options) {
    add_files(options.catalog);
    add_problem_filters(options.catalog.selection);
    Words modes(mode_names.begin(), mode_names.end());
    std::erase(modes, geant4_mode);
    add_option("--mode", options.mode, "The engine's mode")->check(CLI::IsMember(modes));
    add_option("--navigator", options.navigator, "The engine's navigator")
        ->check(one_of(navigator_names));
    add_option("--precision", options.precision, "The engine's precision")
        ->check(one_of(precision_names));
    add_option("--list", options.list, "The physics list (default: both; with --measured, precise)")
        ->check(one_of(physics_list_names));
    add_threads(options.threads);
    add_number("--fraction", options.fraction, 1e-9, 100,
               "Run this fraction of each problem's primaries");
    add_repeated("--scale", options.scale, "Scale one of the engine's cross sections")
        ->type_name("PROCESS=FACTOR");
    command_.add_flag("--fresh", options.fresh, "Run Geant4, even where its result is stored");
    add_option("--references", options.references,
               "The folder of Geant4's results (default: geant4 in that of the problems)");
    add_timeout(options.timeout, "Seconds that one side of a problem may take");
    add_option("-o,--output", options.output, "Write the data to this file as JSON");
    add_option("--markdown", options.markdown,
               "Write the table to this file as Markdown; - prints it");
    add_option("--plots", options.plots, "Draw the profiles in this folder");
    add_json(options.json);
    command_
        .add_flag("--store", options.store,
                  "Run only Geant4, and store those of its results that are absent or stale")
        ->excludes("--mode", "--navigator", "--precision", "--scale", "--output", "--markdown",
                   "--plots", "--json");
    command_
        .add_flag("--measured", options.measured,
                  "Compare with measurements, found through --data, in place of Geant4")
        ->excludes("--store", "--references", "--problems");
  }

  void add_options(TryOptions& options) {
    add_option("input", options.input, "An input of the engine, or a GDML file alone")->required();
    add_seconds(options.seconds, "The time for the whole command");
    add_threads(options.threads);
    add_option("--plots", options.plots,
               "The folder for the pictures and a chosen beam (default: plots/try-NAME)");
    command_.add_flag("--no-plots", options.no_plots, "Draw nothing");
    add_option("--engine", options.engine, "The engine (default: beside this program)");
    add_json(options.json);
  }

  void add_options(DigestsOptions& options) {
    add_files(options.catalog);
    add_problem_filters(options.catalog.selection);
    Words modes(mode_names.begin(), mode_names.end());
    std::erase_if(modes, needs_geant4);
    add_repeated("--mode", options.modes, "The engine's mode (default: cpu, and gpu if it can)")
        ->delimiter(',')
        ->check(CLI::IsMember(modes));
    add_navigators(options.catalog.selection.choices);
    add_threads(options.threads);
    add_option("--file", options.file,
               "The stored digests (default: digests/stored.json in the folder of the problems)");
    add_timeout(options.timeout, "Seconds that one case may take");
    add_json(options.json);
    command_.add_flag("--store", options.store, "Store the digests of cpu mode")
        ->excludes("--mode");
  }

 private:
  /// The help shows the value that it starts with, unless that is empty.
  template<class Value>
  CLI::Option* add_option(std::string const& name, Value& value, std::string const& help) {
    CLI::Option* const option = command_.add_option(name, value, help);
    return value == Value() ? option : option->capture_default_str();
  }

  void add_number(std::string const& name, auto& value, double least, double most,
                  std::string const& help) {
    add_option(name, value, help)->check(number_from(least, most));
  }

  void add_seconds(auto& seconds, std::string const& help) {
    add_number("--seconds", seconds, 0.01, 3600, help);
  }

  void add_timeout(double& seconds, std::string const& help) {
    add_number("--timeout", seconds, 0.01, 1e6, help);
  }

  CLI::Option* add_list(std::string const& name, auto& values, std::string const& help) {
    return add_option(name, values, help)->allow_extra_args(false)->delimiter(',');
  }

  CLI::Option* add_repeated(std::string const& name, std::vector<std::string>& values,
                            std::string const& help) {
    return add_option(name, values, help + "; may repeat")->allow_extra_args(false);
  }

  void add_filters(std::vector<std::string>& filters) {
    add_repeated("--filter", filters, "Only the cases whose PROBLEM or PROBLEM/MODE matches")
        ->type_name("GLOB");
  }

  void add_json(bool& json) { command_.add_flag("--json", json, "Print the data as JSON"); }

  void add_results(std::string& results) {
    add_option("--results", results, "The folder of results");
  }

  void add_problems(CatalogOptions& options) {
    add_option("--problems", options.problems, "A folder of problem files of your own")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
  }

  void add_with_shipped(CatalogOptions& options) {
    command_.get_option("--problems")->description("A folder of your own problems; may repeat");
    command_.add_flag("--with-shipped", options.with_shipped,
                      "Take the problems that ship as well as your own");
  }

  void add_files(CatalogOptions& options) {
    add_problems(options);
    add_repeated("--data", options.data, "A folder of outside files, tried before SHOWERBENCH_DATA")
        ->check(CLI::ExistingDirectory);
    add_option("--engine", options.engine, "The engine (default: beside this program)");
  }

  void add_places(CatalogOptions& options) {
    add_option("--system", options.system, "A system's name or file (default: this machine)");
    add_files(options);
    add_with_shipped(options);
    add_option("--adapter", options.adapter, "The kind of program that the engine is")
        ->check(one_of(adapter_names));
  }

  void add_navigators(Choices& choices) {
    add_repeated("--navigator", choices.navigators, "The engine's navigator")
        ->delimiter(',')
        ->check(one_of(navigator_names));
  }

  void add_choices(Choices& choices) {
    add_navigators(choices);
    add_repeated("--precision", choices.precisions, "The engine's precision")
        ->delimiter(',')
        ->check(one_of(precision_names));
  }

  void add_problem_filters(Selection& selection) {
    add_repeated("--filter", selection.filters, "Only the problems whose name matches")
        ->type_name("GLOB");
  }

  void add_threads(std::optional<int>& threads) {
    add_number("--threads", threads, 1, 4096, "CPU threads (default: one for each core)");
  }

  void add_selection(Selection& selection) {
    add_option("--suite", selection.suite, "Only the problems of this suite")
        ->check(one_of(suite_names));
    add_filters(selection.filters);
    add_choices(selection.choices);
  }

  void add_measure_options(MeasureOptions& options) {
    add_places(options.catalog);
    add_option("--launcher", options.launcher, "In place of the system's")
        ->check(one_of(launcher_names));
    add_option("--work", options.work,
               "A folder for problems' output files, jobs' logs, old executables and clones");
    add_timeout(options.timeout, "Seconds that one case may take in all");
    add_json(options.json);
  }

  void add_store(StoreOptions& options) {
    add_option("results,--results", options.results, "The folder of results, or of one system's");
    auto* const system = add_option("--system", options.system,
                                    "A system (default: this machine if it has runs, else all)");
    command_.add_flag("--all", options.all, "Every system in the folder")->excludes(system);
  }

  void add_verdict_output(VerdictOutput& output) {
    add_option("--junit", output.junit, "Write the verdicts to this file as JUnit XML");
    add_option("--markdown", output.markdown, "Write a summary to this file as Markdown");
    command_.add_flag("--quiet", output.quiet, "Print only what is bad");
  }

  void add_on_bad(std::string& on_bad) {
    add_option("--on-bad", on_bad, "A command to run if a verdict is bad; it reads the summary")
        ->type_name("COMMAND");
  }

  void add_max_age(double& hours) {
    add_number("--max-age", hours, 0, INFINITY, "Hours after which the newest run is stale");
  }

  void add_build(BuildOptions& options, MeasureOptions& all) {
    add_option("--source", options.source, "The engine's checkout")->check(CLI::ExistingDirectory);
    add_repeated("--build", options.commands, "A command that builds there (default: CMake's)")
        ->type_name("COMMAND");
    add_option("--program", all.catalog.program,
               "What --build makes (default: build/bin/shower-sim)");
    command_.add_flag("--no-instructions", all.no_instructions,
                      "Count no instructions with Valgrind");
  }

  CLI::App& command_;
};

/// The commands, and the one of them that the arguments chose.
struct Menu {
  CLI::App& app;
  Words command_line;
  std::string heading{};  ///< Under which the help lists the next commands.
  std::function<int()> chosen{};

  /// The name may be two words. `example` has the arguments that follow it.
  template<class Options>
  void add(std::string const& name, int (*perform)(Options const&), std::string const& help,
           std::string const& example) {
    auto const options = std::make_shared<Options>();
    if constexpr (std::is_base_of_v<MeasureOptions, Options>) options->command_line = command_line;
    CLI::App* command = &app;
    for (std::string const& word : split(name, ' ')) {
      if (command != &app) command->require_subcommand(1);
      command = command->add_subcommand(word, help)->group(heading);
      give_example(*command, name + " " + example);
    }
    Usage(*command).add_options(*options);
    command->callback([=, this] { chosen = [=] { return perform(*options); }; });
  }
};

void add_commands(Menu& menu) {
  menu.heading = "Setting up";
  menu.add("system detect", detect_command, "Write this machine's system file", "--name my-node");
  menu.add("list", list_command, "List the problems, and their cases", "--suite quick");
  menu.add("fetch", fetch_command, "Download the problems' outside files", "--data data");
  menu.add("completion", completion_command, "Print the completion for bash or zsh",
           "bash >> ~/.bash_completion");

  menu.heading = "Measuring";
  menu.add("try", try_command,
           "Run your own input in each mode and in Geant4: is it right, and how much faster?",
           "detector.gdml");
  menu.add("run", run_command, "Run a suite (default: full) and store it", "--suite quick");
  menu.add("tune", tune_command, "Find and store a case's fastest settings", "testem15/gpu");
  menu.add("scale", scale_command, "Measure a case's scaling over threads and MPI ranks",
           "testem15/cpu --over threads");
  menu.add("profile", profile_command, "Find where a case's time goes, and what bounds it",
           "testem15/gpu");

  menu.heading = "Looking at results";
  menu.add("show", show_command, "Print a run's throughput and speedups",
           "results --filter '*/gpu'");
  menu.add("versus", versus_command, "Set two systems' or runs' rates against each other",
           "a100 h100");
  menu.add("history", history_command, "List the changes in each case's history",
           "--filter 'testem3*'");
  menu.add("report", report_command, "Write the verdicts, histories and figures as one HTML page",
           "--all -o report.html");

  menu.heading = "Judging";
  menu.add("nightly", nightly_command, "Build, run, confirm, check and report", "--resume --quiet");
  menu.add("check", check_command, "Judge each case by its newest result", "--all --quiet");
  menu.add("compare", compare_command, "Judge one run against another",
           "results/h100/OLD results/h100/NEW");
  menu.add("confirm", confirm_command, "Time the newest run's suspects against an old executable",
           "--previous old/shower-sim");
  menu.add("accept", accept_command, "Make the newest run the baseline of its bad cases",
           "--reason 'Finer steps near edges'");
  menu.add("bisect", bisect_command, "Find the commit that made a case slower or changed it",
           "HEAD~20..HEAD testem15/cpu");
  menu.add("gate", gate_command, "Judge a change before it is merged", "main..HEAD");

  menu.heading = "Checking the physics";
  menu.add("validate", validate_command,
           "Compare the engine's physics with Geant4's, or with measurements",
           "--filter 'water*' --plots plots");
  menu.add("digests", digests_command, "Check the engine's digests against the stored ones",
           "--mode gpu");

  menu.heading = "Keeping results";
  menu.add("import celeritas", import_command,
           "Store results of the Celeritas regression suite as a run",
           "regression/results/perlmutter");
  menu.add("prune", prune_command, "Shrink old runs to what verdicts and history need",
           "results --keep 7");
}

int dispatch(int count, char** arguments) {
  CLI::App app("Runs shower problems on this machine, stores their throughput, and judges it.",
               "showerbench");
  app.set_version_flag("--version", "showerbench " SHOWERBENCH_VERSION);
  app.require_subcommand(0, 1);
  format_help(app);
  Menu menu{app, {arguments + 1, arguments + count}};
  add_commands(menu);
  if (count > 1 && arguments[1] == completion_request) {
    for (std::string const& word : completions(app, {arguments + 2, arguments + count}))
      fmt::print("{}\n", word);
    return exit_success;
  }
  try {
    app.parse(count, arguments);
  } catch (CLI::Success const& request) {
    return app.exit(request);
  } catch (CLI::ParseError const& error) {
    throw InputError("{} (see --help)", error.what());
  }
  if (!menu.chosen) throw InputError("give a command, such as list, run or check (see --help)");
  return menu.chosen();
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
  // A history is thousands of JSON trees, each freed in turn. Fast bins scatter their nodes.
  ::mallopt(M_MXFAST, 0);
  try {
    int const code = bench::dispatch(count, arguments);
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
    return code;
  } catch (bench::InputError const& error) {
    bench::note("{}", error.what());
    return bench::exit_bad_input;
  } catch (std::exception const& error) {
    bench::note("{}", error.what());
    return bench::exit_failure;
  }
}
