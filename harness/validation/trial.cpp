#include "validation/trial.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "catalog/case.hpp"
#include "engines/outputs.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

Trial load_trial(Path const& file) {
  constexpr std::int64_t most_primaries = 10'000'000'000;
  JsonNode const root = load_json(file, max_problem_bytes);
  root.allow_only({"format", "description", "geometry", "input", "profiles", "primaries"});
  Problem const problem = read_problem_basics(file, root);
  JsonNode const gun = problem.input["primaries"];
  for (char const* key : {"events", "per_event"}) refuse_harness_key(gun, key);
  for (char const* key : output_keys) refuse_harness_key(problem.input, key);
  if (auto const physics = problem.input.find("physics")) {
    refuse_harness_key(*physics, "cross_section_scale");
  }
  JsonNode const sizes = root["primaries"];
  sizes.allow_only({"engine", "geant4"});
  return {.problem = problem,
          .energy = gun["energy"].value().is_object() ? 0 : gun["energy"].positive_number(),
          .seed = problem.input.optional_count("seed").value_or(1),
          .profiles = root.texts("profiles"),
          .engine_primaries = sizes["engine"].integer(1, most_primaries),
          .geant4_primaries = sizes["geant4"].integer(1, most_primaries)};
}

}  // namespace

std::vector<Trial> load_trials(Path const& folder, Words const& filters) {
  std::vector<Path> const files = json_files_in(folder);
  if (files.empty()) throw InputError("{}: no problem files (*.json) there", folder.string());
  for (std::string const& filter : filters) {
    auto const is_meant = [&](Path const& file) { return matches_name(filter, file.stem()); };
    if (std::ranges::none_of(files, is_meant)) {
      throw InputError("--filter '{}' matches no problem in {}", filter, folder.string());
    }
  }
  std::vector<Trial> trials;
  for (Path const& file : files) {
    if (passes_filters(filters, file.stem())) trials.push_back(load_trial(file));
  }
  return trials;
}

}  // namespace bench
