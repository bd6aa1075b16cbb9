#include "catalog/problem.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "catalog/suite.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

constexpr std::size_t max_problem_bytes = mebibyte;
constexpr std::size_t max_geometry_bytes = 1024 * mebibyte;

OutsideFile read_outside_file(JsonNode const& node) {
  node.allow_only({"file", "source", "sha256"});
  std::string hash = node["sha256"].text();
  std::ranges::transform(hash, hash.begin(), [](unsigned char c) { return std::tolower(c); });
  if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != hash.npos) {
    node["sha256"].fail("expected 64 hexadecimal digits, as sha256sum prints them");
  }
  return {node["source"].text(), hash};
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
                   "max_lost_tracks", "input"});
  if (!is_file_name(file.stem().string())) root.fail("its name is too long or not printable");
  JsonNode const geometry = root["geometry"];
  JsonNode const input = root["input"];
  refuse_harness_key(input, "geometry");
  refuse_harness_key(input, "run");
  refuse_harness_key(input["primaries"], "events");
  auto const lost = root.find("max_lost_tracks");
  std::optional<OutsideFile> outside;
  if (!geometry.is_text()) outside = read_outside_file(geometry);
  return {.name = file.stem(),
          .description = root.optional_text("description").value_or(""),
          .folder = std::filesystem::canonical(file.parent_path()),
          .geometry = (outside ? geometry["file"] : geometry).text(),
          .outside = outside,
          .suites = read_suites(root),
          .per_event = input["primaries"]["per_event"].integer(1),
          .digest_primaries = root["digest_primaries"].integer(1, 1'000'000),
          .max_lost_tracks = lost ? lost->positive_number() : usual_max_lost_tracks,
          .input = input};
}

/// So that 10000, 10000.0 and 1e4 hash alike.
Json with_whole_numbers_as_integers(Json value) {
  if (value.is_structured()) {
    for (Json& member : value) member = with_whole_numbers_as_integers(std::move(member));
  } else if (value.is_number_float()) {
    double const number = value;
    if (number == std::floor(number) && std::abs(number) < 0x1p63) return std::llround(number);
  }
  return value;
}

std::vector<Path> places_to_look(Problem const& problem, std::vector<Path> const& data_folders) {
  if (!problem.outside) return {problem.folder / problem.geometry};
  std::vector<Path> places;
  for (Path const& folder : data_folders) {
    places.push_back(folder / "geometry" / problem.geometry);
    places.push_back(folder / problem.geometry);
  }
  return places;
}

}  // namespace

std::vector<Problem> load_problems(Path const& folder) {
  std::vector<Problem> problems;
  for (Path const& file : json_files_in(folder)) problems.push_back(load_problem(file));
  if (problems.empty()) throw InputError("{}: no problem files (*.json) there", folder.string());
  return problems;
}

GeometryLookup find_geometry(Problem const& problem, std::vector<Path> const& data_folders) {
  std::string cause = "was not found";
  for (Path const& place : places_to_look(problem, data_folders)) {
    if (!std::filesystem::is_regular_file(place)) continue;
    std::string const hash = sha256(read_file(place, max_geometry_bytes));
    if (!problem.outside || hash == problem.outside->sha256) {
      std::string const input = with_whole_numbers_as_integers(problem.input.value()).dump();
      return {std::filesystem::canonical(place), sha256(input + hash), ""};
    }
    cause = fmt::format("has the SHA-256 {:.12}..., not {:.12}...", hash, problem.outside->sha256);
  }
  std::string message = fmt::format("{} {}", problem.geometry, cause);
  if (problem.outside) {
    message += fmt::format(
        ": get {}, save it under that name, and give its folder in --data or SHOWERBENCH_DATA",
        problem.outside->source);
  }
  return {std::nullopt, "", message};
}

}  // namespace bench
