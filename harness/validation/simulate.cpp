#include "validation/simulate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "engines/shower_sim.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

constexpr int most_batches = 16;
constexpr double least_in_batch = 100;

/// Fewer give no usable error.
constexpr double least_primaries = 16;

/// Each batch pays for a set-up, so a short run has fewer, and so has Geant4's option 4.
int count_batches(Simulation const& simulation) {
  Job const& job = simulation.job;
  bool const is_slow = job.key.mode == geant4_mode && job.problem.list == PhysicsList::precise;
  double const most = std::min(static_cast<double>(simulation.primaries()) / least_in_batch,
                               (is_slow ? 4 : most_batches) * simulation.fraction);
  return std::bit_floor(static_cast<unsigned>(std::clamp<double>(most, 1, most_batches)));
}

/// A thread of Geant4 waits for each event that it offloads, so those should be large.
Workload batch_workload(double primaries, std::string_view mode) {
  double const per_event = is_offload(mode) ? std::clamp(std::floor(primaries / 100), 1.0, 1e4) : 1;
  return {std::llround(std::ceil(primaries / per_event)), std::llround(per_event)};
}

Command batch_command(Simulation const& simulation, Workload const& load, int batch, int threads) {
  Job const& job = simulation.job;
  Json input = job.engine->input_for(job);
  input["geometry"] = job.geometry.file->string();
  input["primaries"]["per_event"] = load.per_batch;
  input["primaries"]["events"] = load.batches;
  input["seed"] = simulation.seed * most_batches + batch;
  input["run"] = {{"mode", job.key.mode}};
  if (job.key.is_variation()) {
    input["run"].update({{"navigator", job.key.navigator}, {"precision", job.key.precision}});
  }
  if (needs_geant4(job.key.mode) || job.key.mode == cpu_mode || job.key.mode == "mixed") {
    input["run"]["threads"] = threads;
  }
  if (!simulation.scale.empty()) input["physics"]["cross_section_scale"] = simulation.scale;
  return job.engine->completed({{"run", "-"}, job.problem.folder, json_text(input)},
                               job.engine->program_for(job));
}

[[noreturn]] void fail_simulation(Job const& job, std::string const& cause, bool is_refusal,
                                  bool is_unsupported = false) {
  std::string const message = fmt::format("mode {}: {}", job.key.variant(), cause);
  throw SimulationFailure(
      without_private_words(message, {job.problem.folder, job.geometry.file->parent_path()}),
      is_refusal, is_unsupported);
}

void check_ending(Job const& job, ProcessResult const& process) {
  if (process.succeeded() || process.ending == Ending::abandoned) return;
  fail_simulation(job, process.describe(), process.ending == Ending::exited && process.code == 2,
                  job.engine->has_declined(job, process));
}

Scores read_batch(Job const& job, ProcessResult const& process, Workload const& load) try {
  JsonNode const result = JsonNode::parse(process.output, "the result");
  Scores scores = read_scores(result);
  if (scores.primaries != load.primaries()) {
    result["primaries"].fail(fmt::format("expected the {} that were asked for", load.primaries()));
  }
  return scores;
} catch (InputError const& error) {
  fail_simulation(job, error.what(), false);
}

}  // namespace

std::int64_t Simulation::primaries() const {
  return std::llround(std::max(fraction * static_cast<double>(full_primaries), least_primaries));
}

Scores simulate(Simulation const& simulation, Seconds timeout) {
  Job const& job = simulation.job;
  auto const primaries = static_cast<double>(simulation.primaries());
  int const count = count_batches(simulation);
  Workload const load = batch_workload(primaries / count, job.key.mode);
  // Batches that run at once also set up at once. A GPU's memory would not hold them all.
  int const at_once = needs_gpu(job.key.mode) ? 1 : std::gcd(count, job.division.cores);
  auto const start = Clock::now();
  std::vector<Scores> batches;
  for (int first = 0; first < count; first += at_once) {
    std::vector<Command> commands;
    for (int batch = first; batch < first + at_once; ++batch) {
      commands.push_back(batch_command(simulation, load, batch, job.division.cores / at_once));
      commands.back().timeout = timeout - (Clock::now() - start);
    }
    auto const processes = run_processes(commands);
    for (ProcessResult const& process : processes) check_ending(job, process);
    for (ProcessResult const& process : processes)
      batches.push_back(read_batch(job, process, load));
  }
  return pool(batches);
}

JsonNode simulate_whole(Simulation const& simulation, Seconds timeout) {
  Job const& job = simulation.job;
  Workload const load = batch_workload(static_cast<double>(simulation.primaries()), job.key.mode);
  Command command = batch_command(simulation, load, 0, job.division.cores);
  command.timeout = timeout;
  ProcessResult const process = run_process(command);
  check_ending(job, process);
  read_batch(job, process, load);
  return parse_result(process.output);
}

}  // namespace bench
