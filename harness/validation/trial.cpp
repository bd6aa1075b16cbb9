#include "validation/trial.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "catalog/case.hpp"
#include "engines/outputs.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

constexpr std::int64_t most_primaries = 10'000'000'000;

/// One for each of the file's `beams`, whose keys replace those of the gun.
std::vector<Problem> with_each_beam(Path const& file, JsonNode const& root) {
  Problem const common = read_problem_basics(file, root);
  auto const beams = root.find("beams");
  if (!beams) return {common};
  std::vector<Problem> problems;
  for (auto const& [name, beam] : beams->members()) {
    Problem& problem = problems.emplace_back(common);
    problem.name += "-" + name;
    if (!is_file_name(problem.name)) beam.fail("its name cannot be part of a file's");
    Json gun = common.input["primaries"].value();
    if (!gun.is_object()) common.input["primaries"].expected("an object");
    for (auto const& [key, value] : beam.members()) gun[key] = value;
    Json input = common.input.value();
    input["primaries"] = gun;
    problem.input = {std::make_shared<Json const>(std::move(input)),
                     fmt::format("{}, with the beam '{}'", file.string(), name), "input"};
  }
  if (problems.empty()) beams->fail("expected one beam or more");
  return problems;
}

Trial make_trial(Problem problem, PhysicsList list, JsonNode const& root, JsonNode const& sizes) {
  JsonNode const gun = problem.input["primaries"];
  for (char const* key : {"events", "per_event"}) refuse_harness_key(gun, key);
  for (char const* key : output_keys) refuse_harness_key(problem.input, key);
  if (auto const physics = problem.input.find("physics")) {
    for (char const* key : {"cross_section_scale", "list"}) refuse_harness_key(*physics, key);
  }
  problem.list = list;
  if (list != PhysicsList::basic) problem.name += "+" + name_of(list);
  sizes.allow_only({"engine", "geant4"});
  auto const tolerance = root.find("tolerance");
  return {.problem = problem,
          .energy = gun["energy"].value().is_object() ? 0 : gun["energy"].positive_number(),
          .seed = problem.input.optional_count("seed").value_or(1),
          .profiles = root.texts("profiles"),
          .engine_primaries = sizes["engine"].integer(1, most_primaries),
          .geant4_primaries = sizes["geant4"].integer(1, most_primaries),
          .tolerance = tolerance ? std::optional(tolerance->number(1e-4, 1)) : std::nullopt};
}

/// Format 1 has the sizes for the basic list. Format 2 has them by list.
std::vector<Trial> load_file(Path const& file) {
  JsonNode const root = load_json(file, max_problem_bytes, problem_format);
  root.allow_only({"format", "description", "geometry", "input", "beams", "profiles", "tolerance",
                   "primaries"});
  JsonNode const sizes = root["primaries"];
  bool const is_by_list = root["format"].value() != 1;
  if (is_by_list) sizes.allow_only({physics_list_names.begin(), physics_list_names.end()});
  std::vector<Trial> trials;
  for (Problem const& problem : with_each_beam(file, root)) {
    if (!is_by_list) trials.push_back(make_trial(problem, PhysicsList::basic, root, sizes));
    for (PhysicsList const list : {PhysicsList::basic, PhysicsList::precise}) {
      if (auto const own = sizes.find(name_of(list)))
        trials.push_back(make_trial(problem, list, root, *own));
    }
  }
  if (trials.empty()) sizes.fail(R"(expected the sizes for "basic", "precise" or both)");
  return trials;
}

}  // namespace

std::vector<Trial> load_trials(Path const& folder, Words const& filters, std::string const& list) {
  std::vector<Path> const files = json_files_in(folder);
  if (files.empty()) throw InputError("{}: no problem files (*.json) there", folder.string());
  std::vector<Trial> trials;
  Words unused = filters;
  for (Path const& file : files) {
    for (Trial const& trial : load_file(file)) {
      auto const is_meant = [&](std::string const& filter) {
        return matches_name(filter, file.stem()) || matches_name(filter, trial.problem.name);
      };
      if (!list.empty() && name_of(trial.problem.list) != list) continue;
      if (filters.empty() || std::ranges::any_of(filters, is_meant)) trials.push_back(trial);
      std::erase_if(unused, is_meant);
    }
  }
  std::string const kind = list.empty() ? "problem" : list + " problem";
  if (!unused.empty())
    throw InputError("--filter '{}' matches no {} in {}", unused.front(), kind, folder.string());
  if (trials.empty()) throw InputError("{}: no {} there", folder.string(), kind);
  return trials;
}

}  // namespace bench
