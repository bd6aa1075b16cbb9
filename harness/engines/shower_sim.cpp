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

bool is_hadronic(Problem const& problem) {
  // The engine reports physics that is malformed.
  Json const physics = problem.input.value().value("physics", Json());
  return physics.is_object() && !physics.value("hadronic", Json()).is_null();
}

}  // namespace

void ShowerSim::examine(Seconds timeout) {
  Words others;
  for (std::string_view const mode : mode_names) {
    (needs_geant4(mode) ? others : modes_).emplace_back(mode);
  }
  build_ = ask(entry().program, timeout, modes_);
  Path const geant4_program = geant4_program_beside(entry().program);
  if (!std::filesystem::exists(geant4_program)) return;
  ask(geant4_program, timeout, others);
  geant4_modes_ = others;
}

std::optional<JsonNode> ShowerSim::ask(Path const& program, Seconds timeout, Words& modes) try {
  auto const process = run_process(completed({{"info"}, ".", "", timeout}, program));
  if (!process.succeeded()) throw InputError("{}", process.describe());
  auto const info = JsonNode::parse(without_private_paths(process.output, {}), "its answer");
  if (info.find("modes")) modes = info.texts("modes");
  if (auto const version = info.optional_text("geant4")) geant4_ = version;
  return info.find("build");
} catch (InputError const& error) {
  note("'{} info' failed ({}); trying the cases all the same", program.string(), error.what());
  return std::nullopt;
}

Path ShowerSim::program_for(Job const& job) const {
  bool const is_own = !needs_geant4(job.key.mode) || std::ranges::count(modes_, job.key.mode) > 0;
  return is_own ? entry().program : geant4_program_beside(entry().program);
}

std::int64_t ShowerSim::work_unit(Job const& job) const { return least_workload(job).primaries(); }

std::optional<std::string> ShowerSim::limitation(Job const& job) const {
  std::string const& mode = job.key.mode;
  if (!needs_geant4(mode) && is_hadronic(job.problem)) {
    return "its hadronic physics is Geant4's, and runs only in g4, cpu+g4 and gpu+g4";
  }
  if (std::ranges::count(modes_, mode) > 0) return std::nullopt;
  if (!needs_geant4(mode))
    return fmt::format("this build of {} has no {} mode", job.key.engine, mode);
  if (!geant4_modes_) {
    return fmt::format("there is no {} beside {}: run scripts/install-geant4, and build again",
                       geant4_program_name, job.key.engine);
  }
  if (std::ranges::count(*geant4_modes_, mode) > 0) return std::nullopt;
  return fmt::format("this build of {} has no {} mode", geant4_program_name, mode);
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
  return {{"run", "-"}, job.problem.folder, patched(input)};
}

Reading ShowerSim::read(Job const& job, Work const& work, JsonNode const& output) const {
  Sample sample;
  sample.primaries = checked_primaries(job.problem, workload_of(job, work), output);
  JsonNode const time = output["time"];
  sample.transport_seconds = time["transport"].positive_number();
  sample.setup_seconds = time.optional_number("setup");
  if (digest_family(job.key.mode)) sample.digest = output["digest"].text();
  sample.threads = output["input"]["run"].optional_count("threads");
  sample.actions = read_actions(time);
  if (auto const memory = output.find("memory")) {
    sample.host_peak_bytes = memory->optional_count("host_peak_bytes");
    sample.device_peak_bytes = memory->optional_count("device_peak_bytes");
  }
  return {sample, output};
}

}  // namespace bench
