#include "engines/shower_sim.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engines/geant4_program.hpp"
#include "engines/workload.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

/// Throws `InputError` unless the output counts the primaries and events that were asked for.
std::int64_t checked_primaries(Problem const& problem, Workload const& load,
                               JsonNode const& output) {
  auto const expect = [&](char const* key, std::int64_t count, char const* reason) {
    if (output[key].integer(0) == count) return count;
    output[key].fail(fmt::format("expected the {} that {}", count, reason));
  };
  if (!problem.event_file) return expect("primaries", load.primaries(), "were asked for");
  expect("events", load.batches * problem.event_file->events, "event_file.events implies");
  return expect("primaries", load.primaries(), "event_file.primaries implies");
}

/// A dose is judged by its curve, which is along the beam unless the problem says otherwise.
void add_dose_curve(Json& input) {
  if (!input.value("dose", Json()).is_object() || input["dose"].contains("curve")) return;
  Json const direction = input["primaries"].value("direction", Json());
  std::size_t axis = 2;
  if (direction.is_array() && direction.size() == 3 &&
      std::ranges::all_of(direction, &Json::is_number)) {
    auto const size = [&](std::size_t i) { return std::abs(direction[i].get<double>()); };
    axis = std::ranges::max(std::array{2, 0, 1}, {}, size);
  }
  input["dose"]["curve"] = std::string(1, "xyz"[axis]);
}

}  // namespace

void ShowerSim::examine(Seconds timeout) {
  Words others;
  for (std::string_view const mode : mode_names) {
    (needs_geant4(mode) ? others : own_.modes).emplace_back(mode);
  }
  own_.choices = own_choices().or_else({{Case().navigator}, {Case().precision}});
  build_ = ask(entry().program, timeout, own_);
  Path const geant4_program = geant4_program_beside(entry().program);
  if (!std::filesystem::exists(geant4_program)) return;
  geant4_abilities_ = {others, own_.choices};
  ask(geant4_program, timeout, *geant4_abilities_);
}

std::optional<JsonNode> ShowerSim::ask(Path const& program, Seconds timeout,
                                       Abilities& abilities) try {
  auto const process = run_process(completed({{"info"}, ".", "", timeout}, program));
  if (!process.succeeded()) throw InputError("{}", process.describe());
  auto const info = JsonNode::parse(without_private_paths(process.output, {}), "its answer");
  if (info.find("modes")) abilities.modes = info.texts("modes");
  abilities.choices =
      Choices{info.texts("navigators"), info.texts("precisions")}.or_else(abilities.choices);
  if (auto const version = info.optional_text("geant4")) geant4_ = version;
  if (auto const build = info.optional_text("geant4_build")) geant4_build_ = build;
  return info.find("build");
} catch (InputError const& error) {
  note("'{} info' failed ({}); trying the cases all the same", program.string(), error.what());
  abilities.choices = {};
  return std::nullopt;
}

Choices ShowerSim::own_choices() const {
  auto const listed = [](std::string const& name) { return name.empty() ? Words() : Words{name}; };
  return {listed(entry().navigator), listed(entry().precision)};
}

std::vector<Case> ShowerSim::cases(Problem const& problem, std::string const& mode,
                                   Choices const& chosen, Selection const& selection) const {
  Case const usual{problem.name, mode, entry().name};
  Choices const choices = selection.choices.or_else(own_choices()).or_else(chosen);
  if (choices.is_open() && problem.is_hadronic()) return {usual};
  return vary(usual, choices, selection);
}

bool ShowerSim::is_for_own_program(Job const& job) const {
  return !needs_geant4(job.key.mode) || std::ranges::count(own_.modes, job.key.mode) > 0;
}

Path ShowerSim::program_for(Job const& job) const {
  return is_for_own_program(job) ? entry().program : geant4_program_beside(entry().program);
}

std::int64_t ShowerSim::work_unit(Job const& job) const { return least_workload(job).primaries(); }

std::optional<std::string> ShowerSim::limitation(Job const& job) const {
  std::string const& mode = job.key.mode;
  if (!needs_geant4(mode) && job.problem.is_hadronic()) {
    return "its hadronic physics is Geant4's, and runs only in g4, cpu+g4 and gpu+g4";
  }
  bool const is_own = is_for_own_program(job);
  if (!is_own && !geant4_abilities_) {
    return fmt::format("there is no {} beside {}: run scripts/install-geant4, and build again",
                       geant4_program_name, job.key.engine);
  }
  auto const& [modes, choices] = is_own ? own_ : *geant4_abilities_;
  auto const lacks = [&](std::string const& name, char const* kind) {
    return fmt::format("this build of {} has no {} {}",
                       is_own ? job.key.engine : geant4_program_name, name, kind);
  };
  if (std::ranges::count(modes, mode) == 0) return lacks(mode, "mode");
  if (mode == geant4_mode || choices.is_open()) return std::nullopt;
  if (std::ranges::count(choices.navigators, job.key.navigator) == 0)
    return lacks(job.key.navigator, "navigator");
  if (std::ranges::count(choices.precisions, job.key.precision) == 0)
    return lacks(job.key.precision, "precision");
  return std::nullopt;
}

bool ShowerSim::has_declined(Job const& job, ProcessResult const& process) const {
  return job.key.is_variation() && process.ending == Ending::exited && process.code == 2 &&
         process.log.find("this version does not support") != std::string::npos;
}

Command ShowerSim::command(Job const& job, Work const& work) const {
  Json input = job.problem.input.value();
  input["geometry"] = job.problem.outside ? job.geometry.file->string() : job.problem.geometry;
  Workload const load = workload_of(job, work);
  if (auto const& events = job.problem.event_file) {
    input["primaries"] = {
        {"file", events->outside ? job.geometry.event_file->string() : events->file},
        {"passes", load.batches}};
  } else {
    input["primaries"]["per_event"] = load.per_batch;
    input["primaries"]["events"] = load.batches;
  }
  input["run"] = {
      {"mode", job.key.mode}, {"navigator", job.key.navigator}, {"precision", job.key.precision}};
  int const cores = job.division.cores;
  if (job.key.mode == cpu_mode || needs_geant4(job.key.mode)) input["run"]["threads"] = cores;
  // Two cores feed the GPU.
  if (job.key.mode == "mixed") input["run"]["threads"] = std::max(cores - 2, 1);
  input = Json::parse(patched(input));
  add_dose_curve(input);
  if (job.seed_offset != 0) input["seed"] = input.value("seed", std::uint64_t{1}) + job.seed_offset;
  input["run"].update(Json(job.settings));
  if (job.range_cut) input["physics"]["range_cut"] = *job.range_cut;
  Words arguments = {"run", "-"};
  if (job.ranks > 0) arguments.emplace_back("--mpi");
  return {arguments, job.problem.folder, json_text(input)};
}

Reading ShowerSim::read(Job const& job, Work const& work, ProcessResult const& process) const {
  JsonNode const output = parse_result(process.output);
  Sample sample;
  sample.primaries = checked_primaries(job.problem, workload_of(job, work), output);
  if (job.ranks > 0 && std::ssize(output["events_by_rank"].elements()) != job.ranks) {
    output["events_by_rank"].fail(fmt::format("expected {} ranks", job.ranks));
  }
  JsonNode const time = output["time"];
  sample.transport_seconds = time["transport"].positive_number();
  sample.setup_seconds = time.optional_number("setup");
  sample.transport_start = time.optional_number("transport_start");
  if (job.key.has_digest()) sample.digest = output["digest"].text();
  sample.threads = output["input"]["run"].optional_count("threads");
  sample.actions = read_actions(time);
  if (auto const memory = output.find("memory")) {
    sample.host_peak_bytes = memory->optional_count("host_peak_bytes");
    sample.device_peak_bytes = memory->optional_count("device_peak_bytes");
  }
  return {sample, output};
}

}  // namespace bench
