#include <CLI/CLI.hpp>
#include <cstdio>

#include "app/commands.hpp"
#include "catalog/suite.hpp"
#include "support/error.hpp"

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

void add_catalog_options(CLI::App& command, CatalogOptions& options) {
  command.add_option("--system", options.system, "A system's name or file (default: this machine)");
  command.add_option("--suite", options.selection.suite, "Only the problems of this suite")
      ->check(CLI::IsMember(std::vector<std::string>(suite_names.begin(), suite_names.end())));
  command
      .add_option("--filter", options.selection.filters,
                  "Only the cases whose PROBLEM or PROBLEM/MODE matches; may repeat")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  command.add_option("--problems", options.problems, "A folder of problem files of your own")
      ->check(CLI::ExistingDirectory);
  command
      .add_option("--data", options.data,
                  "A folder of outside files, tried before SHOWERBENCH_DATA; may repeat")
      ->check(CLI::ExistingDirectory)
      ->allow_extra_args(false);
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print the data as JSON");
}

CLI::App* add_list(CLI::App& app, ListOptions& options) {
  auto* const command = app.add_subcommand("list", "List the problems, and their cases");
  add_catalog_options(*command, options.catalog);
  add_json_flag(*command, options.json);
  return command;
}

CLI::App* add_detect(CLI::App& app, DetectOptions& options) {
  auto* const group = app.add_subcommand("system", "Describe machines")->require_subcommand(1);
  auto* const command = group->add_subcommand("detect", "Write this machine's system file");
  command->add_option("--name", options.name, "The system's name (default: from its hardware)");
  command->add_option("--output", options.output, "The file (default: systems/NAME.json)");
  command->add_flag("--force", options.force, "Replace the file if it exists");
  add_json_flag(*command, options.json);
  return command;
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  auto* const command = app.add_subcommand("run", "Run a suite (default: full) and store it");
  add_catalog_options(*command, options.catalog);
  command->add_option("--results", options.results, "The folder of results")->capture_default_str();
  command->add_option("--engine", options.engine, "The engine (default: beside this program)");
  command->add_option("--repeats", options.repeats, "Timed repeats (full: 5, quick: 2)")
      ->check(number_from(1, 1000));
  command->add_option("--seconds", options.seconds, "Length of a repeat (default: 3)")
      ->check(number_from(0.01, 3600));
  command->add_option("--timeout", options.timeout, "Seconds that one case may take in all")
      ->check(number_from(0.01, 1e6))
      ->capture_default_str();
  auto* const resume =
      command->add_flag("--resume", options.resume, "Finish or add to the system's newest run");
  command->add_flag("--retry", options.retry, "Run the failed cases again")->needs(resume);
  command->add_flag("--resize", options.resize, "Size the cases anew");
  command->add_flag("--dry-run", options.dry_run, "Print the cases and the time; run nothing");
  add_json_flag(*command, options.json);
  return command;
}

void add_show(CLI::App& app, ShowOptions& options) {
  auto* const command = app.add_subcommand("show", "Print a run's throughput and speedups");
  command->add_option("run", options.run, "A run's folder, or a folder above it for the newest")
      ->required();
  add_json_flag(*command, options.json);
}

int dispatch(int count, char** arguments) {
  CLI::App app("Runs shower problems on this machine, and stores and shows their throughput.",
               "showerbench");
  app.set_version_flag("--version", "showerbench " SHOWERBENCH_VERSION);
  app.require_subcommand(0, 1);
  ListOptions list;
  DetectOptions detect;
  RunOptions run;
  ShowOptions show;
  auto const* const lists = add_list(app, list);
  auto const* const detects = add_detect(app, detect);
  auto const* const runs = add_run(app, run);
  add_show(app, show);
  try {
    app.parse(count, arguments);
  } catch (CLI::Success const& request) {
    return app.exit(request);
  } catch (CLI::ParseError const& error) {
    throw InputError("{} (see --help)", error.what());
  }
  if (app.get_subcommands().empty()) {
    throw InputError("give a command: list, system detect, run or show (see --help)");
  }
  if (*lists) return list_command(list);
  if (*detects) return detect_command(detect);
  if (*runs) return run_command(run);
  return show_command(show);
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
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
