#include "results/tuning.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace bench {
namespace {

TuningTrial read_trial(JsonNode const& node) {
  TuningTrial trial{.key = {read_settings(node, "settings"), node["primaries"].integer(1),
                            node.optional_count("pair"), node.optional_text("precision"),
                            node.optional_number("range_cut")},
                    .stage = node["stage"].text(),
                    .status = read_status(node["status"]),
                    .message = node.optional_text("message"),
                    .wall_seconds = node["wall_seconds"].number(),
                    .host_peak_bytes = node.optional_count("host_peak_bytes"),
                    .device_peak_bytes = node.optional_count("device_peak_bytes"),
                    .digest = node.optional_text("digest")};
  if (trial.is_ok() || node.find("primaries_per_s")) {
    trial.transport_seconds = node["transport_seconds"].positive_number();
    trial.primaries_per_s = node["primaries_per_s"].positive_number();
  }
  if (auto const deposits = node.find("deposits")) {
    for (auto const& [name, tally] : deposits->members()) {
      trial.deposits[name] = {tally["mean"].number(), tally.optional_number("sem")};
    }
  }
  return trial;
}

}  // namespace

static void to_json(Json& json, TuningTrial const& trial) {
  json = {{"stage", trial.stage},
          {"settings", trial.key.settings},
          {"primaries", trial.key.primaries},
          {"status", name_of(trial.status)},
          {"message", trial.message},
          {"wall_seconds", trial.wall_seconds},
          {"transport_seconds", trial.transport_seconds},
          {"primaries_per_s", trial.primaries_per_s},
          {"host_peak_bytes", trial.host_peak_bytes},
          {"device_peak_bytes", trial.device_peak_bytes},
          {"digest", trial.digest}};
  if (trial.key.pair) json["pair"] = trial.key.pair;
  if (!trial.key.precision) return;
  json.update({{"precision", trial.key.precision}, {"range_cut", trial.key.range_cut}});
  for (auto const& [name, tally] : trial.deposits) {
    json["deposits"][name] = {{"mean", tally.mean}, {"sem", tally.sem}};
  }
}

static void to_json(Json& json, TuningStage const& stage) {
  json = {{"settings", stage.settings},
          {"primaries_per_s", stage.primaries_per_s},
          {"seconds", stage.seconds},
          {"finished", stage.finished}};
}

static void to_json(Json& json, TuningConfirmation const& confirmation) {
  auto const& [settings, pairs, speedup, margin, is_faster] = confirmation;
  json = {{"settings", settings},
          {"pairs", pairs},
          {"speedup", speedup},
          {"interval", {speedup * std::exp(-margin), speedup * std::exp(margin)}},
          {"faster", is_faster}};
}

static void to_json(Json& json, AccuracyPoint const& point) {
  TuningTrial const& trial = point.trial;
  json = {{"precision", trial.key.precision},
          {"range_cut", trial.key.range_cut},
          {"status", name_of(trial.status)},
          {"primaries_per_s", trial.primaries_per_s},
          {"material", point.material},
          {"error", point.error},
          {"bound", point.bound},
          {"within", point.is_within}};
}

static void to_json(Json& json, Accuracy const& accuracy) {
  json = {{"max_error", accuracy.max_error},
          {"points", accuracy.points},
          {"fastest", accuracy.fastest}};
}

Path study_file(Path const& system_folder, std::string const& kind, Case const& key) {
  return system_folder / kind / case_file(key).lexically_relative("cases");
}

Tuning load_tuning(Path const& file) {
  JsonNode const root = load_json(file, 64 * mebibyte);
  Tuning tuning{
      .conditions = {read_case(root), root["hardware"].text(), root["input_sha256"].text(),
                     root["cores"].integer(1), root["instances"].integer(1)},
      .system = root["system"].text(),
      .started = root["started"].text(),
      .engine_sha256 = root["engine_sha256"].text(),
      .seconds_per_trial = root["seconds_per_trial"].positive_number(),
      .memory_budget_bytes = root.optional_count("memory_budget_bytes"),
      .start = read_settings(root, "start"),
      .defaults = read_settings(root, "defaults"),
      .settings = read_settings(root, "settings")};
  for (JsonNode const& node : root["trials"].elements()) tuning.trials.push_back(read_trial(node));
  return tuning;
}

std::string tuning_file_text(Tuning const& tuning) {
  TuningConditions const& conditions = tuning.conditions;
  Json json = conditions.key;
  json.update({{"format", file_format},
               {"hardware", conditions.hardware},
               {"input_sha256", conditions.input_sha256},
               {"cores", conditions.cores},
               {"instances", conditions.instances},
               {"system", tuning.system},
               {"started", tuning.started},
               {"engine_sha256", tuning.engine_sha256},
               {"seconds_per_trial", tuning.seconds_per_trial},
               {"memory_budget_bytes", tuning.memory_budget_bytes},
               {"start", tuning.start},
               {"defaults", tuning.defaults},
               {"trials", tuning.trials},
               {"settings", tuning.settings},
               {"primaries", tuning.primaries},
               {"search", tuning.search},
               {"sweep", tuning.sweep},
               {"confirmation", tuning.confirmation},
               {"accuracy", tuning.accuracy},
               {"finished", tuning.finished}});
  return json_text(json);
}

Settings tuned_settings(Path const& system_folder, TuningConditions const& conditions) {
  Path const file = study_file(system_folder, "tuning", conditions.key);
  if (!std::filesystem::exists(file)) return {};
  try {
    Tuning const tuning = load_tuning(file);
    if (tuning.conditions == conditions || tuning.settings.empty()) return tuning.settings;
    note("{}: it was tuned on other hardware or with another input, and is not used",
         file.string());
  } catch (InputError const& error) {
    note("{}; its settings are not used", error.what());
  }
  return {};
}

}  // namespace bench
