#include "engines/engine.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace bench {
namespace {

struct AdapterRow {
  std::unique_ptr<Engine> (*make)(EngineEntry const&);
  // For an entry that gives none. Without them, the program says what it has.
  std::string navigator{};
  std::string precision{};
  Words modes{};
};

/// In the order of `Adapter`.
std::array<AdapterRow, adapter_names.size()> const adapters = {
    {{make_shower_sim},
     {make_celer_sim, "orange", "double", {"cpu", "gpu", "gpu+sync"}},
     {make_google_benchmark, not_applicable, not_applicable, {"cpu"}},
     {make_plain_command, not_applicable, not_applicable, {"cpu"}}}};

}  // namespace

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
  record_.sha256 = sha256(read_program(program));
  examine(std::min(timeout, Seconds(30)));
}

Command Engine::completed(Command command, Path const& program) const {
  Words& words = command.arguments;
  words.insert(words.begin(), entry_.arguments.begin(), entry_.arguments.end());
  words.insert(words.begin(), program);
  for (auto const& [name, value] : entry_.environment) command.environment[name] = value;
  return command;
}

Json Engine::input_for(Job const& job) const { return job.problem.input_with_list(); }

std::string Engine::patched(Json input) const {
  if (entry_.input) input.merge_patch(entry_.input->value());
  return json_text(input);
}

std::unique_ptr<Engine> make_engine(EngineEntry entry) {
  entry.program = std::filesystem::absolute(entry.program).lexically_normal();
  AdapterRow const& row = adapters[static_cast<std::size_t>(entry.adapter)];
  if (entry.navigator.empty()) entry.navigator = row.navigator;
  if (entry.precision.empty()) entry.precision = row.precision;
  if (entry.modes.empty()) entry.modes = row.modes;
  return row.make(entry);
}

}  // namespace bench
