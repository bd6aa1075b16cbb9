#include "verdicts/standing.hpp"

#include <nlohmann/json.hpp>

#include "verdicts/formats.hpp"

namespace bench {
namespace {

constexpr char standing_file_name[] = "standing.json";

std::optional<RunName> read_run_name(JsonNode const& parent, std::string const& key) {
  auto const node = parent.find(key);
  if (!node) return std::nullopt;
  return RunName((*node)["run"].text(), node->optional_text("commit"));
}

Verdict read_standing_verdict(JsonNode const& node) {
  JsonNode const good = node["good"];
  Grounds const grounds{
      .cause = node["cause"].text(),
      .good_programs = node.texts("good_programs"),
      .bad_programs = node.texts("bad_programs"),
      .conditions = node["conditions"].text(),
      .good = {good["value"].number(), good["variance"].number(), good["freedom"].number()},
      .shift = node["shift"].number(),
      .good_device = node["good_device"].number(),
      .subject = node["subject"].text(),
      .good_digest = node["good_digest"].text(),
      .bad_digest = node["bad_digest"].text(),
      .primaries = node["primaries"].number()};
  std::optional<Ratio> ratio;
  if (auto const interval = node.find("interval")) {
    auto const ends = interval->elements();
    if (ends.size() != 2) interval->fail("expected two numbers");
    ratio = {node["ratio"].number(), ends[0].number(), ends[1].number()};
  }
  return {node["verdict"].text(),
          true,
          node.optional_text("message"),
          ratio,
          read_run_name(node, "baseline"),
          read_run_name(node, "since"),
          std::make_shared<Grounds const>(grounds)};
}

Json describe_standing_verdict(Verdict const& verdict) {
  Grounds const& grounds = *verdict.grounds;
  auto const [value, variance, freedom] = grounds.good;
  Json json = {{"verdict", verdict.word},
               {"message", verdict.message},
               {"baseline", verdict.baseline},
               {"since", verdict.since},
               {"cause", grounds.cause},
               {"good_programs", grounds.good_programs},
               {"bad_programs", grounds.bad_programs},
               {"conditions", grounds.conditions},
               {"good", {{"value", value}, {"variance", variance}, {"freedom", freedom}}},
               {"shift", grounds.shift},
               {"good_device", grounds.good_device},
               {"subject", grounds.subject},
               {"good_digest", grounds.good_digest},
               {"bad_digest", grounds.bad_digest},
               {"primaries", grounds.primaries}};
  write_ratio(json,
              verdict.ratio && std::isfinite(verdict.ratio->high) ? verdict.ratio : std::nullopt);
  return json;
}

}  // namespace

std::optional<Standing> load_standing(Path const& run_folder) {
  if (!is_stored(run_folder / standing_file_name)) return std::nullopt;
  JsonNode const root = load_json(run_folder / standing_file_name, 64 * mebibyte);
  Standing standing{root["evidence"].integer(0), root["cases"].integer(0),
                    root["acceptances"].integer(0)};
  for (JsonNode const& node : root["bad"].elements()) {
    CaseVerdict verdicts{read_case(node)};
    for (auto const& [aspect, member] : standing_aspects) {
      if (auto const found = node.find(aspect)) verdicts.*member = read_standing_verdict(*found);
    }
    standing.bad.emplace(verdicts.key.name(), verdicts);
  }
  return standing;
}

void save_standing(Path const& run_folder, Standing const& standing) {
  Json bad = Json::array();
  for (auto const& [name, verdicts] : standing.bad) {
    Json& json = bad.emplace_back(verdicts.key);
    for (auto const& [aspect, member] : standing_aspects) {
      Verdict const& verdict = verdicts.*member;
      if (verdict.bad && verdict.grounds) json[aspect] = describe_standing_verdict(verdict);
    }
  }
  write_atomically(run_folder / standing_file_name,
                   json_text({{"format", file_format},
                              {"evidence", standing.evidence},
                              {"cases", standing.cases},
                              {"acceptances", standing.acceptances},
                              {"bad", bad}}));
}

}  // namespace bench
