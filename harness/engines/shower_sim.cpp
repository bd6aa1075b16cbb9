#include "engines/shower_sim.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

std::int64_t passes_for(Work const& work, EventFile const& file) {
  return (work.primaries + file.primaries - 1) / file.primaries;
}

/// Throws `InputError` unless the output counts the primaries and events that were asked for.
std::int64_t checked_primaries(Problem const& problem, Work const& work, JsonNode const& output) {
  auto const expect = [&](char const* key, std::int64_t count, char const* reason) {
    if (output[key].integer(0) == count) return count;
    output[key].fail(fmt::format("expected the {} that {}", count, reason));
  };
  if (!problem.event_file) return expect("primaries", work.primaries, "were asked for");
  EventFile const& file = *problem.event_file;
  std::int64_t const passes = passes_for(work, file);
  expect("events", passes * file.events, "event_file.events implies");
  return expect("primaries", passes * file.primaries, "event_file.primaries implies");
}

}  // namespace

void ShowerSim::examine(Seconds timeout) {
  auto const process = run_process(completed({{"info"}, ".", "", timeout}));
  try {
    if (!process.succeeded()) throw InputError("{}", process.describe());
    auto const info = JsonNode::parse(without_private_paths(process.output, {}), "its answer");
    if (info.find("modes")) modes_ = info.texts("modes");
    build_ = info.find("build");
  } catch (InputError const& error) {
    note("'{} info' failed ({}); trying the cases all the same", entry().program.string(),
         error.what());
  }
}

std::optional<std::string> ShowerSim::limitation(Job const& job) const {
  if (std::ranges::count(modes_, job.key.mode) > 0) return std::nullopt;
  return fmt::format("this build of {} has no {} mode", job.key.engine, job.key.mode);
}

Command ShowerSim::command(Job const& job, Work const& work) const {
  Json input = job.problem.input.value();
  input["geometry"] = job.problem.outside ? job.geometry.file->string() : job.problem.geometry;
  if (auto const& events = job.problem.event_file) {
    input["primaries"] = {
        {"file", events->outside ? job.geometry.event_file->string() : events->file},
        {"passes", passes_for(work, *events)}};
  } else {
    // Events of one primary allow any amount of work: a whole event is too long for a few cores.
    input["primaries"]["per_event"] = 1;
    input["primaries"]["events"] = work.primaries;
  }
  input["run"] = {
      {"mode", job.key.mode}, {"navigator", job.key.navigator}, {"precision", job.key.precision}};
  int const cores = job.division.cores;
  if (job.key.mode == cpu_mode) input["run"]["threads"] = cores;
  // Two cores feed the GPU.
  if (job.key.mode == "mixed") input["run"]["threads"] = std::max(cores - 2, 1);
  return {{"run", "-"}, job.problem.folder, patched(input)};
}

Reading ShowerSim::read(Job const& job, Work const& work, JsonNode const& output) const {
  Sample sample;
  sample.primaries = checked_primaries(job.problem, work, output);
  JsonNode const time = output["time"];
  sample.transport_seconds = time["transport"].positive_number();
  sample.setup_seconds = time.optional_number("setup");
  sample.digest = output["digest"].text();
  sample.threads = output["input"]["run"].optional_count("threads");
  sample.actions = read_actions(time);
  if (auto const memory = output.find("memory")) {
    sample.host_peak_bytes = memory->optional_count("host_peak_bytes");
    sample.device_peak_bytes = memory->optional_count("device_peak_bytes");
  }
  return {sample, output};
}

}  // namespace bench
