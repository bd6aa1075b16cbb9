#include "results/case_result.hpp"

#include <cmath>

#include "support/fields.hpp"

namespace bench {

void fields(Fields& field, Case& key) {
  auto const file_name = [](JsonNode const& node) {
    if (!is_file_name(node.text())) node.fail("expected text that can name a file");
    return node.text();
  };
  field("problem", key.problem);
  field("mode", key.mode, file_name);
  field("engine", key.engine, file_name);
  field("navigator", key.navigator, file_name);
  field("precision", key.precision, file_name);
}

void fact_fields(Fields& field, CaseFacts& facts) {
  fields(field, facts.key);
  field("status", facts.status, read_status);
  field("message", facts.message);
  field("input_sha256", facts.input_sha256);
  if (field.source() || facts.bare_input_sha256)
    field("bare_input_sha256", facts.bare_input_sha256);
  field("instructions", facts.instructions);
  field.may_lack("settings", facts.settings, read_settings);
}

static void fields(Fields& field, Sample& sample) {
  field("primaries", sample.primaries, whole_from(1));
  field("transport_seconds", sample.transport_seconds, positive);
  field("setup_seconds", sample.setup_seconds);
  field("wall_seconds", sample.wall_seconds);
  field("digest", sample.digest);
  field("threads", sample.threads);
  field("host_peak_bytes", sample.host_peak_bytes);
  field("device_peak_bytes", sample.device_peak_bytes);
  field("actions", sample.actions);
  field("energy", sample.energy);
}

static void fields(Fields& field, FailedProcess& process) {
  field.may_lack("command", process.command);
  field("input", process.input);
  field("log", process.log);
}

static void fields(Fields& field, CaseResult& result) {
  fact_fields(field, result);
  if (field.source() || result.program_sha256) field("program_sha256", result.program_sha256);
  field("per_event", result.per_event, positive);
  if (auto const whole = std::llround(result.per_event); whole == result.per_event)
    field.derived("per_event", whole);
  field.may_lack("max_lost_tracks", result.max_lost_tracks);
  field.may_lack("instances", result.instances, whole_from(1, 65536));
  field("digest_run", result.digest_run);
  field("warm_up", result.warm_up);
  field("repeats", result.repeats);
  field("engine_result", result.engine_result);
  field("failed_process", result.failed_process);
}

Case read_case(JsonNode const& node) { return Fields::read<Case>(node); }
void to_json(Json& json, Case const& key) { to_json<Case>(json, key); }

Status read_status(JsonNode const& node) { return static_cast<Status>(node.one_of(status_names)); }
void to_json(Json& json, Status status) { json = name_of(status); }

std::optional<ActionSeconds> read_actions(JsonNode const& parent) {
  auto const node = parent.find("actions");
  return node ? std::optional(Fields::read<ActionSeconds>(*node)) : std::nullopt;
}

double overall_rate(std::span<Sample const> samples) {
  return sum_of(samples, &Sample::primaries) / sum_of(samples, &Sample::transport_seconds);
}

Path case_file(Case const& key) {
  // A benchmark's name may hold anything.
  std::string const folder =
      is_file_name(key.problem) ? key.problem : sha256(key.problem).substr(0, 24);
  return Path("cases") / folder / (key.variant() + ".json");
}

CaseResult load_case_result(Path const& file) {
  JsonNode const root = load_json(file, max_case_bytes);
  auto result = Fields::read<CaseResult>(root);
  if (result.status == Status::ok &&
      (result.repeats.empty() || result.repeats.size() % result.instances != 0)) {
    root["repeats"].fail("a case that is ok has at least one, for each of its instances");
  }
  return result;
}

void store_case_result(Path const& folder, CaseResult const& result) {
  Path const file = folder / case_file(result.key);
  std::filesystem::create_directories(file.parent_path());
  write_atomically(file, document_text(result));
}

}  // namespace bench
