#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>

#include "apps/arguments.hpp"
#include "apps/ending.hpp"
#include "apps/messages.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "geant4/app/run.hpp"
#include "geant4/data.hpp"
#include "io/build_info.hpp"
#include "io/detector.hpp"
#include "io/result/result.hpp"

namespace shower::g4 {
namespace {

/// Geant4 chats on standard output, where the result goes.
RunReport run_quietly(Input const& input, model::Detector& detector, RunFiles& files) {
  int const output = dup(STDOUT_FILENO);
  if (std::freopen("/dev/null", "w", stdout) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot open /dev/null");
  }
  RunReport report = run(input, detector, files);
  std::fflush(stdout);
  dup2(output, STDOUT_FILENO);
  return report;
}

int run_command(std::filesystem::path const& path) {
  Stopwatch const clock;
  Input const input = read_input(path, Program::shower_g4);
  model::Detector detector = read_detector(input);
  catch_signals();
  RunFiles files(input, detector);
  double const reading = clock.seconds();
  find_data();
  return end_run(input, detector, run_quietly(input, detector, files), reading, files);
}

int dispatch(int argc, char** argv) {
  CLI::App app("Runs shower-sim's input through Geant4, alone or with the engine.", "shower-g4");
  app.set_version_flag("--version", std::string(build_info.version));
  app.require_subcommand(0, 1);
  std::string input;
  CLI::App* const run = app.add_subcommand("run", "Run a JSON input and print the JSON result");
  run->add_option("input", input, "The input file, or - for standard input")->required();
  CLI::App* const info = app.add_subcommand("info", "Print the build and its modes as JSON");
  if (!parse_arguments(app, argc, argv)) return 0;
  if (*run) return run_command(input);
  if (!*info) throw InputError("give a command: run or info; see --help");
  fmt::print("{}\n", format_geant4_info(version(), SHOWERBENCH_GEANT4_BUILD));
  return 0;
}

}  // namespace
}  // namespace shower::g4

int main(int argc, char** argv) {
  // Geant4's workers are still waiting, and its static objects must outlive them.
  std::_Exit(shower::exit_code_of("shower-g4", [&] { return shower::g4::dispatch(argc, argv); }));
}
