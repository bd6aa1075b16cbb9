#include "validation/reference.hpp"

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace bench {
namespace {

std::string json_string(std::string const& text) { return Json(text).dump(); }

/// A line for each tally, with no more digits than count, keeps the files small and their diffs
/// readable.
std::string score_text(Score const& score, bool with_rms = false) {
  std::string const rms =
      with_rms && score.rms_sem ? fmt::format(R"(, "rms_sem": {:.3g})", *score.rms_sem) : "";
  return fmt::format(R"({{"mean": {:.7g}, "sem": {:.4g}{}}})", score.mean, score.sem, rms);
}

std::string score_line(std::string const& name, Score const& score, bool with_rms = false) {
  return json_string(name) + ": " + score_text(score, with_rms);
}

std::string score_lines(ScoresByName const& scores, bool with_rms) {
  Words lines;
  for (auto const& [name, score] : scores) lines.push_back(score_line(name, score, with_rms));
  return joined(lines, ",\n   ");
}

std::string curve_lines(std::vector<Score> const& planes) {
  if (planes.empty()) return "";
  Words const lines = list_of(planes, [](Score const& plane) { return score_text(plane); });
  return fmt::format(",\n  \"depth_dose\": [\n   {}\n  ]", joined(lines, ",\n   "));
}

}  // namespace

std::optional<Reference> load_reference(Path const& file, GeometryLookup const& input) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  JsonNode const root = load_json(file, max_process_output);
  if (!input.has_hash(root["input_sha256"].text())) {
    root["input_sha256"].fail(
        "the problem's input or geometry has changed since this was stored; renew it with --store");
  }
  return Reference{input.input_sha256, root["geant4"].text(), read_scores(root)};
}

void store_reference(Path const& file, Reference const& reference) {
  constexpr char layout[] = R"({{
 "format": {},
 "input_sha256": {},
 "geant4": {},
 "primaries": {},
 "per_primary": {{
  {},
  {},
  "deposit_by_material": {{
   {}
  }},
  "deposit_by_volume": {{
   {}
  }}{}
 }}
}}
)";
  Scores const& scores = reference.scores;
  write_atomically(
      file, fmt::format(fmt::runtime(layout), file_format, json_string(reference.input_sha256),
                        json_string(reference.geant4), scores.primaries,
                        score_line("total_deposit", scores.total_deposit),
                        score_line("escaped_energy", scores.escaped_energy),
                        score_lines(scores.by_material, true), score_lines(scores.by_volume, false),
                        curve_lines(scores.depth_dose)));
}

}  // namespace bench
