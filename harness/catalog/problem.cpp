#include "catalog/problem.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "catalog/modes.hpp"
#include "catalog/suite.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

OutsideFile read_outside_file(JsonNode const& node) {
  std::string hash = node["sha256"].text();
  std::ranges::transform(hash, hash.begin(), [](unsigned char c) { return std::tolower(c); });
  if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != hash.npos) {
    node["sha256"].fail("expected 64 hexadecimal digits, as sha256sum prints them");
  }
  auto const url = node.optional_text("url");
  if (url &&
      ((!url->starts_with("https://") && !url->starts_with("http://")) || one_line(*url) != *url)) {
    node["url"].expected("an address that starts with https:// or http://");
  }
  if (url && !is_file_name(node["file"].text()))
    node["file"].expected("a name with no folder, under which to save the download");
  return {url ? node.optional_text("source").value_or(*url) : node["source"].text(), hash, url};
}

EventFile read_event_file(JsonNode const& node) {
  node.allow_only({"file", "source", "url", "sha256", "events", "primaries"});
  bool const outside = node.find("source") || node.find("url") || node.find("sha256");
  return {node["file"].text(), outside ? std::optional(read_outside_file(node)) : std::nullopt,
          node["events"].integer(1), node["primaries"].integer(1, 1'000'000'000)};
}

std::vector<std::string> read_suites(JsonNode const& root) {
  auto const list = root.find("suites");
  if (!list) return {std::string(default_suite)};
  return list_of(list->elements(), [](JsonNode const& name) {
    return std::string(suite_names[name.one_of(suite_names)]);
  });
}

std::string read_pointer(JsonNode const& parent, std::string const& key) {
  auto const node = parent.find(key);
  if (!node) return "";
  try {
    if (!Json::json_pointer(node->text()).empty()) return node->text();
  } catch (Json::parse_error const&) {
    // It gets the same message as an empty one.
  }
  node->fail(R"(expected a JSON pointer into the program's output, such as "/time/total")");
}

CommandProblem read_command(JsonNode const& node) {
  node.allow_only({"arguments", "files", "primaries", "read"});
  CommandProblem command{node.texts("arguments"), node.texts("files")};
  for (std::string const& word : command.arguments) {
    if (word.find('\0') != word.npos) node["arguments"].fail("expected no NUL character");
    if (word.ends_with(".mac") && !word.starts_with('-')) command.files.push_back(word);
  }
  if (auto const count = node.find("primaries")) command.primaries = count->integer(1);
  auto const read = node.find("read");
  if (!read) return command;
  read->allow_only({"seconds", "primaries", "digest", "tallies"});
  command.seconds_at = read_pointer(*read, "seconds");
  command.primaries_at = read_pointer(*read, "primaries");
  command.digest_at = read_pointer(*read, "digest");
  if (auto const tallies = read->find("tallies")) {
    for (auto const& [name, tally] : tallies->members()) {
      tally.allow_only({"mean", "sem"});
      if (!tally.find("mean")) tally.fail(R"(it needs a "mean")");
      command.tallies.push_back({name, read_pointer(tally, "mean"), read_pointer(tally, "sem")});
    }
  }
  return command;
}

Problem load_command_problem(Path const& file, JsonNode const& root) {
  root.allow_only({"format", "description", "suites", "command"});
  if (!is_file_name(file.stem().string())) root.fail("its name is too long or not printable");
  Problem problem = own_problem(file.stem(), root.optional_text("description").value_or(""));
  problem.folder = std::filesystem::canonical(file.parent_path());
  if (root.find("suites")) problem.suites = read_suites(root);
  problem.input = root["command"];
  problem.command = read_command(problem.input);
  return problem;
}

/// Moves the list out of the input, which is then what it would be in format 1.
void read_list(Path const& file, JsonNode const& root, Problem& problem) {
  if (root["format"].value() != 1) problem.list = PhysicsList::precise;
  auto const physics = problem.input.find("physics");
  if (!physics || !physics->value().contains("list")) return;
  if (auto const list = physics->find("list"))
    problem.list = static_cast<PhysicsList>(list->one_of(physics_list_names));
  Json input = problem.input.value();
  input["physics"].erase("list");
  if (input["physics"].empty()) input.erase("physics");
  problem.input = {std::make_shared<Json const>(std::move(input)), file.string(), "input"};
}

Problem load_problem(Path const& file) {
  JsonNode const root = load_json(file, max_problem_bytes, problem_format);
  if (root.find("command")) return load_command_problem(file, root);
  root.allow_only({"format", "description", "suites", "quick_with_geant4", "geometry",
                   "digest_primaries", "max_lost_tracks", "input", "event_file"});
  Problem problem = read_problem_basics(file, root);
  read_list(file, root, problem);
  if (auto const node = root.find("event_file")) {
    problem.event_file = read_event_file(*node);
    refuse_harness_key(problem.input, "primaries");
  } else {
    JsonNode const gun = problem.input["primaries"];
    refuse_harness_key(gun, "events");
    if (auto const key = gun.find("file")) {
      key->fail(R"(name the file in the problem's "event_file" instead)");
    }
    problem.per_event = gun["per_event"].integer(1);
  }
  problem.suites = read_suites(root);
  if (auto const node = root.find("quick_with_geant4")) problem.is_quick_with_geant4 = node->flag();
  problem.digest_primaries = root["digest_primaries"].integer(1, 1'000'000);
  if (auto const node = root.find("max_lost_tracks"))
    problem.max_lost_tracks = node->positive_number();
  return problem;
}

}  // namespace

void refuse_harness_key(JsonNode const& parent, std::string const& key) {
  if (auto const node = parent.find(key)) node->fail("the harness sets this key; remove it");
}

Problem read_problem_basics(Path const& file, JsonNode const& root) {
  if (!is_file_name(file.stem().string())) root.fail("its name is too long or not printable");
  JsonNode const geometry = root["geometry"];
  JsonNode const input = root["input"];
  refuse_harness_key(input, "geometry");
  refuse_harness_key(input, "run");
  if (auto const dose = input.find("dose"); dose && (dose->is_text() || dose->find("file"))) {
    dose->fail("a problem's dose is tallied and not written; remove its file");
  }
  std::optional<OutsideFile> outside;
  if (!geometry.is_text()) {
    geometry.allow_only({"file", "source", "url", "sha256"});
    outside = read_outside_file(geometry);
  }
  return {.name = file.stem(),
          .description = root.optional_text("description").value_or(""),
          .folder = std::filesystem::canonical(file.parent_path()),
          .geometry = (outside ? geometry["file"] : geometry).text(),
          .outside = outside,
          .input = input};
}

Problem own_problem(std::string const& name, std::string description) {
  return {.name = name,
          .description = std::move(description),
          .folder = std::filesystem::current_path(),
          .suites = {suite_names.begin(), suite_names.end()},
          .input = JsonNode::parse("{}", name)};
}

std::vector<Problem> load_problems(Path const& folder) {
  std::vector<Problem> problems = list_of(json_files_in(folder), load_problem);
  if (problems.empty()) throw InputError("{}: no problem files (*.json) there", folder.string());
  return problems;
}

Json Problem::input_with_list() const {
  Json whole = input.value();
  // The engine reports physics that is malformed.
  if (Json& physics = whole["physics"]; physics.is_null() || physics.is_object())
    physics["list"] = name_of(list);
  return whole;
}

double Problem::primaries_per_event() const {
  if (!event_file) return static_cast<double>(per_event);
  return static_cast<double>(event_file->primaries) / static_cast<double>(event_file->events);
}

bool Problem::is_hadronic() const {
  // The engine reports physics that is malformed.
  Json const physics = input.value().value("physics", Json());
  return physics.is_object() && !physics.value("hadronic", Json()).is_null();
}

bool Problem::is_in_suite(std::string_view suite, std::string_view mode) const {
  if (suite == quick_suite && needs_geant4(mode) && !is_quick_with_geant4) return false;
  return contains(suites, suite);
}

}  // namespace bench
