#include "results/tuning.hpp"

#include <cmath>

#include "support/error.hpp"
#include "support/fields.hpp"

namespace bench {

static void fields(Fields& field, TuningTrial& trial) {
  JsonNode const* const source = field.source();
  field.may_lack("settings", trial.key.settings, read_settings);
  field("primaries", trial.key.primaries, whole_from(1));
  if (source || trial.key.pair) field("pair", trial.key.pair);
  if (source || trial.key.precision) {
    field("precision", trial.key.precision);
    field("range_cut", trial.key.range_cut);
    if (source || !trial.deposits.empty()) field.may_lack("deposits", trial.deposits);
  }
  field("stage", trial.stage);
  field("status", trial.status, read_status);
  field("message", trial.message);
  field("wall_seconds", trial.wall_seconds);
  field("host_peak_bytes", trial.host_peak_bytes);
  field("device_peak_bytes", trial.device_peak_bytes);
  field("digest", trial.digest);
  if (!source) {
    field("transport_seconds", trial.transport_seconds);
    field("primaries_per_s", trial.primaries_per_s);
  } else if (trial.is_ok() || source->find("primaries_per_s")) {
    trial.transport_seconds = positive((*source)["transport_seconds"]);
    trial.primaries_per_s = positive((*source)["primaries_per_s"]);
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

static void fields(Fields& field, Tuning& tuning) {
  fields(field, tuning.conditions.key);
  field("hardware", tuning.conditions.hardware);
  field("input_sha256", tuning.conditions.input_sha256);
  field("cores", tuning.conditions.cores, whole_from(1));
  field("instances", tuning.conditions.instances, whole_from(1));
  field("system", tuning.system);
  field("started", tuning.started);
  field("engine_sha256", tuning.engine_sha256);
  field("seconds_per_trial", tuning.seconds_per_trial, positive);
  field("memory_budget_bytes", tuning.memory_budget_bytes);
  field.may_lack("start", tuning.start, read_settings);
  field.may_lack("defaults", tuning.defaults, read_settings);
  field.may_lack("settings", tuning.settings, read_settings);
  field("trials", tuning.trials);
  field.derived("primaries", tuning.primaries);
  field.derived("search", tuning.search);
  field.derived("sweep", tuning.sweep);
  field.derived("confirmation", tuning.confirmation);
  field.derived("accuracy", tuning.accuracy);
  field.derived("finished", tuning.finished);
}

Path study_file(Path const& system_folder, std::string const& kind, Case const& key) {
  return system_folder / kind / case_file(key).lexically_relative("cases");
}

Tuning load_tuning(Path const& file) {
  return Fields::read<Tuning>(load_json(file, 64 * mebibyte));
}

std::string tuning_file_text(Tuning const& tuning) { return document_text(tuning); }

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
