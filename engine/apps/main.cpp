#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>

#include "apps/arguments.hpp"
#include "apps/commands.hpp"
#include "apps/messages.hpp"
#include "core/error.hpp"
#include "io/build_info.hpp"

namespace {

constexpr int bad_verdict = 1;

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

shower::Navigator navigator_named(std::string const& name) {
  auto const& names = shower::navigator_names;
  auto const* const found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw shower::InputError("--navigator must be solids or surfaces, not '{}'", name);
  }
  return static_cast<shower::Navigator>(found - names.begin());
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
  run->add_flag("--mpi", mpi, "Share out the events among the ranks of mpirun or srun");

  run->footer(
      "SHOWERBENCH_RANGES=1 turns on NVTX and ROCTX ranges.\n"
      "SHOWERBENCH_TRACE=FILE writes a trace for Perfetto.");

  std::string geometry;
  std::string rays;
  std::string navigator = "solids";
  CLI::App* const trace = app.add_subcommand("trace", "Print the volumes along straight lines");
  trace->add_option("geometry", geometry, "A GDML file")->required();
  trace->add_option("rays", rays, "JSON lines of origin and direction, or - for standard input")
      ->required();
  trace->add_option("--navigator", navigator, "The navigator: solids or surfaces");
  bool materials = false;
  trace->add_flag("--materials", materials, "Also print each segment's material");

  shower::CheckOptions check_options;
  CLI::App* const check = add_check(app, geometry, check_options);

  shower::GdmlOptions gdml{shower::GdmlUse::shapes};
  for (CLI::App* const command : {trace, check}) {
    command
        ->add_option("--allow-folder", gdml.allowed_folders,
                     "Also read entities and modules from this folder; may be repeated")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
  }

  CLI::App* const info = app.add_subcommand("info", "Print the build and its modes as JSON");
  CLI::App* const keys = app.add_subcommand("keys", "Print the keys of an input, in Markdown");
  bool schema = false;
  keys->add_flag("--schema", schema, "Print their JSON Schema");

  if (!shower::parse_arguments(app, argc, argv)) return 0;
  if (*run) {
    return mpi ? shower::run_mpi_command(input) : shower::run_command(input);
  }
  if (*trace) {
    shower::trace_command(geometry, gdml, rays, materials, navigator_named(navigator));
  } else if (*check) {
    return shower::check_command(geometry, gdml, check_options) ? 0 : bad_verdict;
  } else if (*info) {
    shower::info_command();
  } else if (*keys) {
    shower::keys_command(schema);
  } else {
    throw shower::InputError("give a command: run, trace, check, info or keys; see --help");
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return shower::exit_code_of("shower-sim", [&] { return dispatch(argc, argv); });
}
