// Stands in for shower-sim. It reports times, and spends them only if told to. The folder named by
// FAKE_ENGINE_FOLDER holds its script, engine.json, and its log of inputs, inputs.jsonl.
// FAKE_ENGINE_PATCH is merged into the script, so that a wrapper can stand for another build.

#include <sched.h>
#include <unistd.h>

#include <climits>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace {

using bench::Path;
using nlohmann::json;

/// Holds the folder's lock while it lives, and leaves a mark if nothing ends it.
[[noreturn]] void hang(Path const& folder, int signal_for_harness = 0) {
  auto const lock = bench::lock_folder(folder, bench::WhenLocked::wait);
  if (signal_for_harness != 0) ::kill(::getppid(), signal_for_harness);
  ::sleep(60);
  std::ofstream(folder / "survived") << '\n';
  std::exit(1);
}

[[noreturn]] void fail(int exit_code, std::string const& message) {
  std::cerr << "starting\n" << message << '\n';
  std::exit(exit_code);
}

void apply_fault(std::string const& fault, Path const& folder, json& result) {
  if (fault == "crash") std::raise(SIGTERM);  // Unlike SIGSEGV, it leaves no core file.
  if (fault == "killed") std::raise(SIGKILL);
  if (fault == "hang") hang(folder);
  if (fault == "interrupt-harness") hang(folder, SIGINT);
  if (fault == "terminate-harness") hang(folder, SIGTERM);
  if (fault == "kill-harness") hang(folder, SIGKILL);
  if (fault == "orphan" && ::fork() == 0) hang(folder);
  if (fault == "unbalanced") result["worst_energy_imbalance"] = 5;
  if (fault == "loopers") result["lost"]["tracks"] = result["primaries"];
  if (fault == "no-memory") fail(1, "cudaMalloc: out of memory");
  if (fault == "refuse") fail(2, result["input"]["geometry"].get<std::string>() + ":3: no world");
  if (fault == "decline") fail(2, "the solid 'ring': this version does not support a torus");
  if (fault == "older") fail(2, "deposits.file: deposits are written as CSV; name the file .csv");
  if (fault == "rubbish") std::cout << "Hello\n";
  if (fault == "no-time") result["time"]["transport"] = 0;
  if (fault == "less-work") result["primaries"] = 1;
  if (fault == "other-digest") result["digest"] = "other";
  if (fault == "unstable-digest") result["digest"] = std::to_string(::getpid());
}

/// Where this process was put, and with what.
json place() {
  json found = {{"cpus", json::array()}};
  cpu_set_t allowed;
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) found["cpus"].push_back(cpu);
  }
  for (char const* name : {"CUDA_VISIBLE_DEVICES", "SLURM_JOB_ID", "SLURM_JOB_PARTITION",
                           "SLURM_JOB_ACCOUNT", "SITE_SETTING", "LOADED"}) {
    if (char const* value = std::getenv(name)) found[name] = value;
  }
  return found;
}

/// Each `[mean, rms]` becomes a mean and its standard error.
json with_errors(json tallies, long primaries) {
  if (tallies.is_array()) {
    return {{"mean", tallies[0]}, {"sem", tallies[1].get<double>() / std::sqrt(primaries)}};
  }
  for (json& member : tallies) member = with_errors(member, primaries);
  return tallies;
}

json simulate(json input, json const& script) {
  std::string const mode = input["run"]["mode"];
  json const& beam = input["primaries"];
  // Any file has 4 events with 10 primaries in all.
  long const passes = beam.value("passes", 0L);
  long const events =
      passes > 0 ? 4 * passes
                 : std::min(beam["events"].get<long>(), script.value("most_events", LONG_MAX));
  long const primaries = passes > 0 ? 10 * passes : beam["per_event"].get<long>() * events;
  double const seconds =
      script.value("slowdown", 1.0) * primaries / script["rates"][mode].get<double>();
  input["geometry"] = std::filesystem::absolute(input["geometry"].get<std::string>());
  double const escaped = script.value("escaped", 0.0);
  json actions = script.value("actions", json{{"electron", 0.75}, {"photon", 0.25}});
  for (json& share : actions) share = share.get<double>() * seconds;
  std::string const seed = input.contains("seed") ? "/" + input["seed"].dump() : "";
  return {{"format", 1},
          {"input", input},
          {"primaries", primaries},
          {"events", events},
          {"digest", script.value("salt", "of-") + std::to_string(primaries) + seed},
          {"per_primary",
           {{"total_deposit",
             {{"mean", script.value("deposit", 10.0)}, {"sem", script.value("sem", 0.01)}}},
            {"escaped_energy", {{"mean", escaped}, {"sem", escaped / 50}}}}},
          {"time",
           {{"setup", 0.1},
            {"transport", seconds},
            {"actions", mode == "gpu+sync" ? actions : json()}}},
          {"memory",
           {{"host_peak_bytes", script.value("memory", 1000L)}, {"device_peak_bytes", nullptr}}}};
}

/// With `"responds": true`, the time and the memory follow the settings, the range cut and the
/// ranks. The fastest on a GPU is 1e7 slots in 4 streams, and the card holds 4e7.
void respond(json& result) {
  json& run = result["input"]["run"];
  auto const setting = [&](char const* name, double usual) {
    return run.emplace(name, usual).first->get<double>();
  };
  double speed = std::pow(setting("threads", 1), 0.9);
  if (run["mode"] != "cpu") {
    double const slots = setting("track_slots", 3e6);
    double const factor = setting("secondary_factor", 1);
    if (slots * factor > 4e7) fail(2, "run.track_slots: out of memory");
    speed *= std::min(1.0, setting("primary_batch", slots) / 500) * std::min(1.0, factor) /
             (1 + std::pow(std::log(slots / 1e7), 2) / 8) /
             (1 + std::abs(setting("streams", 2) - 4) / 20);
    result["memory"]["device_peak_bytes"] = std::llround(5e8 + 900 * slots * factor);
  }
  double const cut = result["input"].value("/physics/range_cut"_json_pointer, 0.07);
  speed *= std::pow(cut / 0.07, 0.2);
  result["per_primary"]["deposit_by_material"] = {
      {"lead", {{"mean", 8}, {"sem", 0.001}}},
      {"argon", {{"mean", 2 - (cut - 0.07) / 10}, {"sem", 0.001}}},
      {"air", {{"mean", 1e-3 * cut}, {"sem", 1e-3}}}};
  if (char const* const ranks = std::getenv("FAKE_RANKS")) {
    speed *= std::atoi(ranks);
    result["events_by_rank"] = std::vector<int>(std::atoi(ranks));
    result["time"]["reduction"] = 0.01;
  }
  result["time"]["transport"] = result["time"]["transport"].get<double>() / speed;
}

}  // namespace

int main(int count, char** arguments) {
  char const* const variable = std::getenv("FAKE_ENGINE_FOLDER");
  if (!variable || count < 2) fail(2, "usage: FAKE_ENGINE_FOLDER=... fake_engine info|run -");
  Path const folder = variable;
  json script = json::parse(std::ifstream(folder / "engine.json"), nullptr, false);
  if (script.is_discarded()) fail(1, "engine.json is not JSON");
  if (char const* patch = std::getenv("FAKE_ENGINE_PATCH")) script.merge_patch(json::parse(patch));
  if (arguments[1] == std::string("info")) {
    std::cout << script["info"];
    return 0;
  }
  if (arguments[1] == std::string("check")) {
    if (!script.contains("check")) fail(2, "shower-sim: world.gdml:3: no world");
    std::cout << script["check"];
    return script["check"]["overlaps"].empty() ? 0 : 1;
  }
  json const input = json::parse(std::cin);
  std::ofstream(folder / "inputs.jsonl", std::ios::app) << input << '\n';
  std::ofstream(folder / "places.jsonl", std::ios::app) << place().dump() + '\n';
  // Under the name of a navigator or a precision, the script has what is different there.
  std::string variant = input["run"]["mode"];
  for (char const* key : {"navigator", "precision"}) {
    std::string const choice = input["run"].value(key, "");
    if (!script.contains(choice)) continue;
    script.merge_patch(json(script[choice]));
    variant += "," + choice;
  }
  if (json const deposits = input.value("deposits", json()); !deposits.is_null()) {
    Path const file = (deposits.is_string() ? deposits : deposits["file"]).get<std::string>();
    if (!(std::ofstream(file) << "hits\n")) fail(1, "cannot write " + file.string());
  }
  ::usleep(script.value("microseconds", 0));
  json result = simulate(input, script);
  if (script.contains("curve")) {
    for (json const& mean : script["curve"])
      result["per_primary"]["depth_dose"].push_back({{"mean", mean}, {"sem", 0.001}});
  }
  if (script.contains("responds")) respond(result);
  // A fault may also be named after a setting, as `streams=4`.
  for (auto const& [key, value] : input["run"].items()) {
    apply_fault(script["faults"].value(key + "=" + value.dump(), ""), folder, result);
  }
  if (script.contains("system") && input["run"]["mode"] != "cpu")
    result["system"] = script["system"];
  if (char const* trace = std::getenv("SHOWERBENCH_TRACE"); trace && script.contains("trace"))
    std::ofstream(trace) << json{{"format", 1}, {"otherData", script["trace"]}};
  if (script.contains("spends_time")) ::usleep(1e6 * result["time"]["transport"].get<double>());
  if (script.contains("tallies")) {
    result["per_primary"] = with_errors(script["tallies"], result["primaries"]);
  }
  std::string const name =
      Path(input["geometry"].get<std::string>()).stem().string() + "/" + variant;
  apply_fault(script["faults"].value(name, ""), folder, result);
  std::cout << result;
}
