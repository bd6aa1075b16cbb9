#include "verdicts/standing.hpp"

#include "support/fields.hpp"
#include "verdicts/formats.hpp"

namespace bench {

static void fields(Fields& field, Measured& measured) {
  field("value", measured.value);
  field("variance", measured.variance);
  field("freedom", measured.freedom);
}

static void fields(Fields& field, Grounds& grounds) {
  field("cause", grounds.cause);
  field.may_lack("good_programs", grounds.good_programs);
  field.may_lack("bad_programs", grounds.bad_programs);
  field("conditions", grounds.conditions);
  field("good", grounds.good);
  field("shift", grounds.shift);
  field("good_device", grounds.good_device);
  field("subject", grounds.subject);
  field("good_digest", grounds.good_digest);
  field("bad_digest", grounds.bad_digest);
  field("primaries", grounds.primaries);
}

namespace {

constexpr char standing_file_name[] = "standing.json";

std::optional<RunName> read_run_name(JsonNode const& parent, std::string const& key) {
  auto const node = parent.find(key);
  if (!node) return std::nullopt;
  return RunName((*node)["run"].text(), node->optional_text("commit"));
}

Verdict read_standing_verdict(JsonNode const& node) {
  Verdict verdict{.bad = true, .grounds = std::make_shared<Grounds>(Fields::read<Grounds>(node))};
  if (auto const interval = node.find("interval")) {
    auto const ends = interval->elements();
    if (ends.size() != 2) interval->fail("expected two numbers");
    verdict.ratio = {node["ratio"].number(), ends[0].number(), ends[1].number()};
  }
  verdict.word = node["verdict"].text();
  verdict.message = node.optional_text("message");
  verdict.baseline = read_run_name(node, "baseline");
  verdict.since = read_run_name(node, "since");
  return verdict;
}

Json describe_standing_verdict(Verdict const& verdict) {
  Json json = *verdict.grounds;
  json.update({{"verdict", verdict.word},
               {"message", verdict.message},
               {"baseline", verdict.baseline},
               {"since", verdict.since}});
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
                   document_text({{"evidence", standing.evidence},
                                  {"cases", standing.cases},
                                  {"acceptances", standing.acceptances},
                                  {"bad", bad}}));
}

}  // namespace bench
