#include "verdicts/same_bits.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "verdicts/physics_line.hpp"

namespace bench {
namespace {

/// What must be equal for one digest to be promised. None where the docs promise none.
std::optional<std::string> promise_of(Sighting seen) {
  CaseSummary const& row = *seen.row;
  EngineRecord const* const engine = seen.header().find_engine(row.key.engine);
  auto const family = digest_family(row.key.mode);
  if (!row.digest || !family || row.key.is_single() || !engine || !engine->build ||
      engine->adapter != adapter_names[0] || !engine->build->value().is_object())
    return std::nullopt;
  Json const& build = engine->build->value();
  Json const commit = build.value("commit", Json());
  if (!commit.is_string() || build.value("dirty", Json()) == true) return std::nullopt;
  if (is_offload(row.key.mode) && !engine->geant4) return std::nullopt;
  return fmt::format("{} {} {} {} {}", commit.get<std::string>(), *family, row.key.navigator,
                     row.bare_input_sha256.value_or(row.input_sha256.value_or("")),
                     is_offload(row.key.mode) ? *engine->geant4 : "");
}

std::optional<std::int64_t> digest_primaries_of(Sighting seen) try {
  return seen.row->digest_primaries ? seen.row->digest_primaries
                                    : load_physics(seen).digest_run.value().primaries;
} catch (InputError const&) {
  return std::nullopt;
}

/// Of two with one promise: what only some runs record.
bool are_comparable(Sighting one, Sighting other) {
  if (one.row->digest == other.row->digest) return true;
  auto const differ = [](auto const& a, auto const& b) { return a && b && a != b; };
  auto const geant4_build = [](Sighting seen) {
    return seen.header().find_engine(seen.row->key.engine)->geant4_build;
  };
  if (one.row->bare_input_sha256 && other.row->bare_input_sha256 &&
      one.row->input_sha256 != other.row->input_sha256)
    return false;
  if (is_offload(one.row->key.mode) && differ(geant4_build(one), geant4_build(other))) return false;
  return !differ(digest_primaries_of(one), digest_primaries_of(other));
}

/// For each system, by its index: its newest result of each case.
using Witnesses = std::map<std::size_t, std::map<std::string, Sighting>>;

bool is_accepted(History const& history, Sighting seen) {
  return std::ranges::any_of(history.acceptances, [&](Acceptance const& each) {
    return each.run >= seen.header().run && contains(each.cases, seen.row->key.name()) &&
           contains(each.aspects, "digest");
  });
}

/// None if no other system has a say.
std::optional<Verdict> against_others(std::span<History const> histories, std::size_t system,
                                      Sighting own, Witnesses const& witnesses) {
  std::size_t agreeing = 1;
  Words differing;
  for (auto const& [other, cases] : witnesses) {
    if (other == system) continue;
    // A system whose own modes differ hears of that.
    auto const same_case = cases.find(own.row->key.name());
    Sighting const theirs = (same_case != cases.end() ? same_case : cases.begin())->second;
    if (!are_comparable(own, theirs)) continue;
    if (theirs.row->digest == own.row->digest) {
      ++agreeing;
    } else {
      differing.push_back(
          fmt::format("{} has {:.12}", histories[other].system, *theirs.row->digest));
    }
  }
  if (agreeing == 1 && differing.empty()) return std::nullopt;
  if (agreeing > differing.size() || is_accepted(histories[system], own)) return Verdict{};
  return Verdict{.word = "systems-differ",
                 .bad = true,
                 .message = fmt::format(
                     "for one commit and input, {} has the digest {:.12}, and {}",
                     histories[system].system, own.row->digest.value(), joined(differing, ", ")),
                 .since = own.header()};
}

}  // namespace

void require_same_bits(std::span<History const> histories, std::span<Judgement> judgements) {
  if (histories.size() < 2) return;
  std::map<std::string, Witnesses> by_promise;
  // For each system and case, the oldest first.
  std::vector<std::map<std::string, std::vector<std::pair<Sighting, Witnesses const*>>>> lines(
      histories.size());
  for (std::size_t system = 0; system < histories.size(); ++system) {
    for (Night const& night : histories[system].nights) {
      for (CaseSummary const& row : night.summary.cases) {
        Sighting const seen{&night, &row};
        auto const promise = promise_of(seen);
        if (!promise) continue;
        Witnesses& witnesses = by_promise[*promise];
        witnesses[system].insert_or_assign(row.key.name(), seen);
        lines[system][row.key.name()].emplace_back(seen, &witnesses);
      }
    }
  }
  for (std::size_t system = 0; system < histories.size(); ++system) {
    for (CaseVerdict& verdicts : judgements[system].cases) {
      auto const& line = lines[system][verdicts.key.name()];
      std::optional<Verdict> verdict;
      for (auto each = line.rbegin(); !verdict && each != line.rend(); ++each)
        verdict = against_others(histories, system, each->first, *each->second);
      if (verdict && verdict->bad && !verdicts.physics.bad) verdicts.physics = *verdict;
    }
  }
}

}  // namespace bench
