#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <new>
#include <string>
#include <system_error>

#include "apps/check.hpp"
#include "apps/commands.hpp"
#include "core/error.hpp"
#include "io/build_info.hpp"

namespace {

constexpr int run_failed = 1;
constexpr int bad_verdict = 1;
constexpr int bad_input = 2;

/// Prints one line, whatever the message quotes from a file.
int report(int exit_code, std::string message) {
  std::ranges::replace_if(
      message, [](unsigned char c) { return c < ' '; }, ' ');
  std::fprintf(stderr, "shower-sim: %s\n", message.c_str());
  return exit_code;
}

CLI::App* add_check(CLI::App& app, std::string& geometry, shower::CheckOptions& options) {
  CLI::App* const check =
      app.add_subcommand("check", "Print a geometry's counts, memory and overlaps");
  check->add_option("geometry", geometry, "A GDML file")->required();
  check->add_flag("--json", options.json, "Print the data as JSON");
  check->add_flag("--no-overlaps", options.no_overlaps, "Do not look for overlaps");
  check->add_option("--rays", options.search.rays, "Rays for each pair that may overlap")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  check->add_option("--tolerance", options.search.tolerance, "The depth to pass over, in cm")
      ->capture_default_str();
  check->add_option("--seed", options.search.seed, "The seed of the rays")->capture_default_str();
  return check;
}

/// Gives the exit code.
int dispatch(int argc, char** argv) {
  CLI::App app("Simulates electromagnetic showers on CPUs and GPUs.", "shower-sim");
  app.set_version_flag("--version", std::string(shower::build_info.version));
  app.require_subcommand(0, 1);

  std::string input;
  bool mpi = false;
  CLI::App* const run = app.add_subcommand("run", "Run a JSON input and print the JSON result");
  run->add_option("input", input, "The input file, or - for standard input")->required();
  run->add_flag("--mpi", mpi)->group("");

  std::string geometry;
  std::string rays;
  std::string navigator = "solids";
  CLI::App* const trace = app.add_subcommand("trace", "Print the volumes along straight lines");
  trace->add_option("geometry", geometry, "A GDML file")->required();
  trace->add_option("rays", rays, "JSON lines of origin and direction, or - for standard input")
      ->required();
  trace->add_option("--navigator", navigator, "The navigator: solids");
  bool materials = false;
  trace->add_flag("--materials", materials, "Also print each segment's material");

  shower::CheckOptions check_options;
  CLI::App* const check = add_check(app, geometry, check_options);

  CLI::App* const info = app.add_subcommand("info", "Print the build and its modes as JSON");

  try {
    app.parse(argc, argv);
  } catch (CLI::Success const& help_or_version) {
    app.exit(help_or_version);
    return 0;
  } catch (CLI::ParseError const& error) {
    throw shower::InputError("{}; see --help", error.what());
  }

  if (*run) {
    if (mpi) throw shower::InputError("this version does not support --mpi");
    shower::run_command(input);
  } else if (*trace) {
    if (navigator != "solids") {
      throw shower::InputError("this version does not support --navigator {}, only solids",
                               navigator);
    }
    shower::trace_command(geometry, rays, materials);
  } else if (*check) {
    return shower::check_command(geometry, check_options) ? 0 : bad_verdict;
  } else if (*info) {
    shower::info_command();
  } else {
    throw shower::InputError("give a command: run, trace, check or info; see --help");
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    int const exit_code = dispatch(argc, argv);
    if (std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the result");
    }
    return exit_code;
  } catch (shower::InputError const& error) {
    return report(bad_input, error.what());
  } catch (std::bad_alloc const&) {
    return report(run_failed, "out of memory");
  } catch (std::exception const& error) {
    return report(run_failed, error.what());
  }
}
