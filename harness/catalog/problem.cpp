#include "catalog/problem.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "catalog/suite.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

constexpr std::size_t max_problem_bytes = mebibyte;

OutsideFile read_outside_file(JsonNode const& node) {
  std::string hash = node["sha256"].text();
  std::ranges::transform(hash, hash.begin(), [](unsigned char c) { return std::tolower(c); });
  if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != hash.npos) {
    node["sha256"].fail("expected 64 hexadecimal digits, as sha256sum prints them");
  }
  return {node["source"].text(), hash};
}

EventFile read_event_file(JsonNode const& node) {
  node.allow_only({"file", "source", "sha256", "events", "primaries"});
  bool const outside = node.find("source") || node.find("sha256");
  return {node["file"].text(), outside ? std::optional(read_outside_file(node)) : std::nullopt,
          node["events"].integer(1), node["primaries"].integer(1, 1'000'000'000)};
}

std::vector<std::string> read_suites(JsonNode const& root) {
  auto const list = root.find("suites");
  if (!list) return {std::string(default_suite)};
  std::vector<std::string> names;
  for (JsonNode const& name : list->elements()) {
    names.emplace_back(suite_names[name.one_of(suite_names)]);
  }
  return names;
}

void refuse_harness_key(JsonNode const& parent, std::string const& key) {
  if (auto const node = parent.find(key)) node->fail("the harness sets this key; remove it");
}

Problem load_problem(Path const& file) {
  JsonNode const root = JsonNode::load(file, max_problem_bytes);
  root.allow_only({"format", "description", "suites", "geometry", "digest_primaries",
                   "max_lost_tracks", "input", "event_file"});
  if (!is_file_name(file.stem().string())) root.fail("its name is too long or not printable");
  JsonNode const geometry = root["geometry"];
  JsonNode const input = root["input"];
  refuse_harness_key(input, "geometry");
  refuse_harness_key(input, "run");
  std::optional<EventFile> event_file;
  if (auto const node = root.find("event_file")) {
    event_file = read_event_file(*node);
    refuse_harness_key(input, "primaries");
  } else {
    refuse_harness_key(input["primaries"], "events");
    if (auto const key = input["primaries"].find("file")) {
      key->fail(R"(name the file in the problem's "event_file" instead)");
    }
  }
  auto const lost = root.find("max_lost_tracks");
  std::optional<OutsideFile> outside;
  if (!geometry.is_text()) {
    geometry.allow_only({"file", "source", "sha256"});
    outside = read_outside_file(geometry);
  }
  return {.name = file.stem(),
          .description = root.optional_text("description").value_or(""),
          .folder = std::filesystem::canonical(file.parent_path()),
          .geometry = (outside ? geometry["file"] : geometry).text(),
          .outside = outside,
          .suites = read_suites(root),
          .per_event = event_file ? 1 : input["primaries"]["per_event"].integer(1),
          .digest_primaries = root["digest_primaries"].integer(1, 1'000'000),
          .max_lost_tracks = lost ? lost->positive_number() : usual_max_lost_tracks,
          .input = input,
          .event_file = event_file};
}

}  // namespace

std::vector<Problem> load_problems(Path const& folder) {
  std::vector<Problem> problems;
  for (Path const& file : json_files_in(folder)) problems.push_back(load_problem(file));
  if (problems.empty()) throw InputError("{}: no problem files (*.json) there", folder.string());
  return problems;
}

double Problem::primaries_per_event() const {
  if (!event_file) return static_cast<double>(per_event);
  return static_cast<double>(event_file->primaries) / static_cast<double>(event_file->events);
}

}  // namespace bench
