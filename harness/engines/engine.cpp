#include "engines/engine.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "engines/celer_sim.hpp"
#include "engines/google_benchmark.hpp"
#include "engines/plain_command.hpp"
#include "engines/shower_sim.hpp"
#include "support/error.hpp"

namespace bench {

EngineRecord Engine::record() const {
  return {entry_.name, std::string(adapter_names[static_cast<int>(entry_.adapter)]),
          build_,      sha256_,
          geant4_,     geant4_build_};
}

std::vector<Problem const*> Engine::problems(std::vector<Problem> const& catalogue) const {
  std::vector<Problem const*> own;
  for (Problem const& problem : catalogue) {
    if (problem.command.has_value() == (entry_.adapter == Adapter::command))
      own.push_back(&problem);
  }
  return own;
}

void Engine::prepare(Seconds timeout) {
  if (is_prepared()) return;
  Path const& program = entry_.program;
  if (::access(program.c_str(), X_OK) != 0 || std::filesystem::is_directory(program)) {
    throw InputError("{}: no program to run there; build it, or give --engine", program.string());
  }
  sha256_ = sha256(read_program(program));
  examine(std::min(timeout, Seconds(30)));
}

Command Engine::completed(Command command, Path const& program) const {
  Words& words = command.arguments;
  words.insert(words.begin(), entry_.arguments.begin(), entry_.arguments.end());
  words.insert(words.begin(), program);
  for (auto const& [name, value] : entry_.environment) command.environment[name] = value;
  return command;
}

std::string Engine::patched(Json input) const {
  if (entry_.input) input.merge_patch(entry_.input->value());
  return json_text(input);
}

std::unique_ptr<Engine> make_engine(EngineEntry entry) {
  entry.program = std::filesystem::absolute(entry.program).lexically_normal();
  auto const fill = [&](std::string const& navigator, std::string const& precision) {
    if (entry.navigator.empty()) entry.navigator = navigator;
    if (entry.precision.empty()) entry.precision = precision;
  };
  if (entry.adapter == Adapter::shower_sim) return std::make_unique<ShowerSim>(entry);
  if (entry.adapter == Adapter::celer_sim) {
    fill("orange", Case().precision);
    if (entry.modes.empty()) entry.modes = {"cpu", "gpu", "gpu+sync"};
    return std::make_unique<CelerSim>(entry);
  }
  fill(not_applicable, not_applicable);
  if (entry.modes.empty()) entry.modes = {"cpu"};
  if (entry.adapter == Adapter::command) return std::make_unique<PlainCommand>(entry);
  return std::make_unique<GoogleBenchmark>(entry);
}

}  // namespace bench
