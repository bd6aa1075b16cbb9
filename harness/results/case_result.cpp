#include "results/case_result.hpp"

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace bench {
namespace {

Sample read_sample(JsonNode const& node) {
  return {.primaries = node["primaries"].integer(1),
          .transport_seconds = node["transport_seconds"].positive_number(),
          .setup_seconds = node.optional_number("setup_seconds"),
          .wall_seconds = node["wall_seconds"].number(),
          .digest = node["digest"].text(),
          .threads = node.optional_count("threads"),
          .host_peak_bytes = node.optional_count("host_peak_bytes"),
          .device_peak_bytes = node.optional_count("device_peak_bytes"),
          .actions = read_actions(node)};
}

std::vector<Sample> read_samples(JsonNode const& list) {
  std::vector<Sample> samples;
  for (JsonNode const& node : list.elements()) samples.push_back(read_sample(node));
  return samples;
}

FailedProcess read_failed_process(JsonNode const& node) {
  FailedProcess process{{}, node["input"], node["log"].text()};
  for (JsonNode const& word : node["command"].elements()) process.command.push_back(word.text());
  return process;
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
          {"actions", sample.actions}};
}

static void to_json(Json& json, FailedProcess const& process) {
  json = {{"command", process.command}, {"input", process.input.value()}, {"log", process.log}};
}

Case read_case(JsonNode const& node) {
  auto const part = [&](std::string const& key) {
    std::string text = node[key].text();
    if (!is_file_name(text)) node[key].fail("expected text that can name a file");
    return text;
  };
  return {part("problem"), part("mode"), part("engine"), part("navigator"), part("precision")};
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

CaseResult load_case_result(Path const& file) {
  JsonNode const root = JsonNode::load(file, 2 * max_process_output);
  CaseResult result;
  result.key = read_case(root);
  result.status = read_status(root["status"]);
  result.message = root.optional_text("message");
  result.input_sha256 = root.optional_text("input_sha256");
  result.per_event = root["per_event"].integer(1);
  if (auto const node = root.find("digest_run")) result.digest_run = read_sample(*node);
  result.warm_up = read_samples(root["warm_up"]);
  result.repeats = read_samples(root["repeats"]);
  result.engine_result = root.find("engine_result");
  if (auto const node = root.find("failed_process")) {
    result.failed_process = read_failed_process(*node);
  }
  if (result.status == Status::ok && result.repeats.empty()) {
    root["repeats"].fail("a case that is ok has at least one");
  }
  return result;
}

std::string case_file_text(CaseResult const& result) {
  Json json = result.key;
  json.update({{"format", file_format},
               {"status", name_of(result.status)},
               {"message", result.message},
               {"input_sha256", result.input_sha256},
               {"per_event", result.per_event},
               {"digest_run", result.digest_run},
               {"warm_up", result.warm_up},
               {"repeats", result.repeats},
               {"engine_result", result.engine_result ? result.engine_result->value() : Json()},
               {"failed_process", result.failed_process}});
  return json_text(json);
}

}  // namespace bench
