#include "results/case_result.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace bench {
namespace {

Sample read_sample(JsonNode const& node) {
  return {.primaries = node["primaries"].integer(1),
          .transport_seconds = node["transport_seconds"].positive_number(),
          .setup_seconds = node.optional_number("setup_seconds"),
          .wall_seconds = node["wall_seconds"].number(),
          .digest = node.optional_text("digest"),
          .threads = node.optional_count("threads"),
          .host_peak_bytes = node.optional_count("host_peak_bytes"),
          .device_peak_bytes = node.optional_count("device_peak_bytes"),
          .actions = read_actions(node),
          .energy = read_energy(node)};
}

std::vector<Sample> read_samples(JsonNode const& list) {
  std::vector<Sample> samples;
  for (JsonNode const& node : list.elements()) samples.push_back(read_sample(node));
  return samples;
}

}  // namespace

static void to_json(Json& json, Sample const& sample) {
  json = {{"primaries", sample.primaries},
          {"transport_seconds", sample.transport_seconds},
          {"setup_seconds", sample.setup_seconds},
          {"wall_seconds", sample.wall_seconds},
          {"digest", sample.digest},
          {"threads", sample.threads},
          {"host_peak_bytes", sample.host_peak_bytes},
          {"device_peak_bytes", sample.device_peak_bytes},
          {"actions", sample.actions},
          {"energy", sample.energy}};
}

static void to_json(Json& json, FailedProcess const& process) {
  json = {{"command", process.command}, {"input", process.input}, {"log", process.log}};
}

Case read_case(JsonNode const& node) {
  auto const part = [&](std::string const& key) {
    std::string text = node[key].text();
    if (!is_file_name(text)) node[key].fail("expected text that can name a file");
    return text;
  };
  return {node["problem"].text(), part("mode"), part("engine"), part("navigator"),
          part("precision")};
}

void to_json(Json& json, Case const& key) {
  json = {{"problem", key.problem},
          {"engine", key.engine},
          {"mode", key.mode},
          {"navigator", key.navigator},
          {"precision", key.precision}};
}

Status read_status(JsonNode const& node) { return static_cast<Status>(node.one_of(status_names)); }

std::optional<ActionSeconds> read_actions(JsonNode const& parent) {
  auto const node = parent.find("actions");
  if (!node) return std::nullopt;
  ActionSeconds actions;
  for (auto const& [name, seconds] : node->members()) actions[name] = seconds.number();
  return actions;
}

double overall_rate(std::span<Sample const> samples) {
  double primaries = 0;
  double seconds = 0;
  for (Sample const& sample : samples) {
    primaries += sample.primaries;
    seconds += sample.transport_seconds;
  }
  return primaries / seconds;
}

Path case_file(Case const& key) {
  // A benchmark's name may hold anything.
  std::string const folder =
      is_file_name(key.problem) ? key.problem : sha256(key.problem).substr(0, 24);
  return Path("cases") / folder / (key.variant() + ".json");
}

CaseResult load_case_result(Path const& file) {
  JsonNode const root = load_json(file, 2 * max_process_output);
  CaseResult result;
  result.key = read_case(root);
  result.status = read_status(root["status"]);
  result.message = root.optional_text("message");
  result.input_sha256 = root.optional_text("input_sha256");
  result.bare_input_sha256 = root.optional_text("bare_input_sha256");
  result.program_sha256 = root.optional_text("program_sha256");
  result.instructions = root.optional_number("instructions");
  result.per_event = root["per_event"].positive_number();
  result.max_lost_tracks = root.optional_number("max_lost_tracks").value_or(usual_max_lost_tracks);
  if (auto const node = root.find("instances")) result.instances = node->integer(1, 65536);
  result.settings = read_settings(root, "settings");
  if (auto const node = root.find("digest_run")) result.digest_run = read_sample(*node);
  result.warm_up = read_samples(root["warm_up"]);
  result.repeats = read_samples(root["repeats"]);
  result.engine_result = root.find("engine_result");
  if (auto const node = root.find("failed_process")) {
    result.failed_process = {node->texts("command"), node->find("input"), (*node)["log"].text()};
  }
  if (result.status == Status::ok &&
      (result.repeats.empty() || result.repeats.size() % result.instances != 0)) {
    root["repeats"].fail("a case that is ok has at least one, for each of its instances");
  }
  return result;
}

std::string case_file_text(CaseResult const& result) {
  auto const whole = std::llround(result.per_event);
  Json json = result.key;
  json.update({{"format", file_format},
               {"status", name_of(result.status)},
               {"message", result.message},
               {"input_sha256", result.input_sha256},
               {"instructions", result.instructions},
               {"per_event", whole == result.per_event ? Json(whole) : Json(result.per_event)},
               {"max_lost_tracks", result.max_lost_tracks},
               {"instances", result.instances},
               {"settings", result.settings},
               {"digest_run", result.digest_run},
               {"warm_up", result.warm_up},
               {"repeats", result.repeats},
               {"engine_result", result.engine_result},
               {"failed_process", result.failed_process}});
  if (result.bare_input_sha256) json["bare_input_sha256"] = result.bare_input_sha256;
  if (result.program_sha256) json["program_sha256"] = result.program_sha256;
  return json_text(json);
}

}  // namespace bench
