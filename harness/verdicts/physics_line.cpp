#include "verdicts/physics_line.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "verdicts/conditions.hpp"
#include "verdicts/physics.hpp"

namespace bench {
namespace {

std::optional<CaseResult> try_to_load(Sighting sighting) try {
  return load_physics(sighting);
} catch (InputError const&) {
  return std::nullopt;
}

Tallies tallies_of(CaseResult const& result) { return read_tallies(result.engine_result.value()); }

/// A short run is allowed more lost tracks, and may miss a rare fault.
std::optional<Verdict> judge_soundness(PhysicsEvidence const& evidence, CaseResult const& result) {
  if (auto verdict = find_unsoundness(result)) return verdict;
  Verdict const& before = evidence.before;
  CaseSummary const& row = *evidence.tonight.row;
  if ((before.word != "unbalanced" && before.word != "lost-tracks") ||
      row.digest != before.grounds->bad_digest ||
      2 * static_cast<double>(row.primaries.value_or(0)) > before.grounds->primaries) {
    return std::nullopt;
  }
  return before.carried("the digest is the same, and this run is too short to tell");
}

std::optional<Verdict> judge_modes(PhysicsEvidence const& evidence) {
  CaseSummary const& row = *evidence.tonight.row;
  auto const family = digest_family(row.key.mode);
  if (!row.digest || !family || row.key.is_single()) return std::nullopt;
  for (CaseSummary const& first : evidence.tonight.night->summary.cases) {
    if (&first == &row) break;
    if (!first.digest || first.key.problem != row.key.problem ||
        first.key.in_mode(row.key.mode) != row.key || digest_family(first.key.mode) != family)
      continue;
    if (first.digest == row.digest) break;
    auto const grounds = std::make_shared<Grounds>();
    grounds->subject = first.key.name();
    return Verdict{.word = "modes-differ",
                   .bad = true,
                   .message = "its digest is not that of " + first.key.name(),
                   .grounds = grounds};
  }
  Verdict const& before = evidence.before;
  if (before.word != "modes-differ" || evidence.digest_of(before.grounds->subject) == row.digest)
    return std::nullopt;
  return before.carried("the two have not agreed since");
}

std::optional<Verdict> judge_deposits(PhysicsEvidence const& evidence, CaseResult const& result) {
  auto const& [night, row] = evidence.tonight;
  CaseSummary const* const standard = find_standard(*row, night->summary.cases);
  auto const usual = standard ? try_to_load({night, standard}) : std::nullopt;
  auto verdict =
      usual ? compare_deposits(*usual, result, night->summary.cases.size()) : std::nullopt;
  Verdict const& before = evidence.before;
  if (before.word != "deposits-differ" || (verdict && verdict->bad)) return verdict;
  if (!usual) return before.carried("the usual case did not run with it");
  std::string const& name = before.grounds->subject;
  Tallies const good = tallies_of(*usual);
  if (!good.by_name.contains(name) ||
      shows_mend(tallies_of(result), name, good.by_name.at(name), before.grounds->shift))
    return verdict;
  return before.carried("this run does not show it mended");
}

}  // namespace

CaseResult load_physics(Sighting sighting) {
  sighting.night->consulted.insert(sighting.row);
  Path const file = sighting.night->folder / case_file(sighting.row->key);
  CaseResult result = load_case_result(file);
  if (result.status != Status::ok || !result.digest_run || !result.engine_result) {
    throw InputError("{}: it lacks the result that the run's summary tells of", file.string());
  }
  return result;
}

Verdict PhysicsLine::judge(PhysicsEvidence const& evidence, Words& warnings) try {
  was_blind_ = false;
  Sighting const tonight = evidence.tonight;
  CaseSummary const& row = *tonight.row;
  Verdict const& before = evidence.before;
  bool const has_only_tallies = !row.key.has_digest() && !tonight.header().imported;
  if (!row.digest && !has_only_tallies) return before.unmeasured();

  Baseline& baseline = baselines_[evidence.input];
  if (CaseResult const* const reference = tonight.reference();
      reference && reference->digest_run && reference->engine_result && baseline.anchors.empty() &&
      !(drift_.bad && drift_.grounds->convicts(reference->program_sha256)) &&
      !find_unsoundness(*reference)) {
    baseline.anchors.push_back({tonight, true});
  }
  if (evidence.may_be_presumed_good && !before.bad && !baseline.anchors.empty() &&
      row.primaries < 2 * baseline.anchors.front().sighting.row->primaries.value_or(0)) {
    keep(evidence, nullptr);
    return {"identical"};
  }
  CaseResult const result = load_physics(tonight);
  if (auto const fault = judge_soundness(evidence, result))
    return convicted(evidence, *fault, before);
  Verdict const verdict =
      with_standing(evidence, result, against_anchor(evidence, result, warnings));
  drift_ = verdict.bad ? convicted(evidence, verdict, drift_) : Verdict{};
  if (drift_.bad) return drift_;
  if (auto const fault = judge_modes(evidence)) return convicted(evidence, *fault, before);
  auto const deposits = judge_deposits(evidence, result);
  if (deposits && deposits->bad) return convicted(evidence, *deposits, before);
  keep(evidence, &result);
  return deposits && verdict.word == "new" ? *deposits : verdict;
} catch (InputError const& error) {
  was_blind_ = true;
  if (evidence.before.bad) return evidence.before.carried("its newest file cannot be read");
  if (evidence.is_newest) return {"damaged", true, error.what(), {}, {}, evidence.tonight.header()};
  if (!std::exchange(has_warned_, true))
    warnings.push_back(fmt::format("{}; passing over it", error.what()));
  keep(evidence, nullptr);
  return {};
}

CaseResult const* PhysicsLine::load_anchor(Baseline& baseline, Words& warnings) {
  for (; !baseline.first && !baseline.anchors.empty(); baseline.anchors.pop_front()) {
    auto const [sighting, is_reference] = baseline.anchors.front();
    try {
      return &baseline.first.emplace(is_reference ? *sighting.reference() : load_physics(sighting));
    } catch (InputError const& error) {
      if (!std::exchange(has_warned_, true))
        warnings.push_back(fmt::format("{}; passing over it", error.what()));
    }
  }
  return baseline.first ? &*baseline.first : nullptr;
}

Verdict PhysicsLine::against_anchor(PhysicsEvidence const& evidence, CaseResult const& result,
                                    Words& warnings) {
  Baseline& baseline = baselines_[evidence.input];
  auto const& digest = evidence.tonight.row->digest;
  CaseResult const* const anchor = load_anchor(baseline, warnings);
  if (!anchor && baseline.digests.empty()) {
    return evidence.first_word == "input-changed" ? input_changed() : Verdict{evidence.first_word};
  }
  if (!anchor) {
    was_blind_ = true;
    if (digest && baseline.digests.contains(*digest)) return {"identical"};
    if (evidence.was_found_good) return {"new", false, "the files of its baseline are lost"};
    return {"changed", true, "the digest differs, and the files of its baseline are lost"};
  }
  Verdict verdict = compare_physics(*anchor, result, evidence.tonight.night->summary.cases.size());
  auto const [first, is_reference] = baseline.anchors.front();
  if (!is_reference) verdict.baseline = first.header();
  if (verdict.bad || verdict.is_quiet() || !last_good_ || last_good_->row->digest != digest)
    return verdict;
  auto const last = try_to_load(*last_good_);
  if (last && !compare_physics(*last, result, 1).is_quiet()) return verdict;
  return {.word = "identical", .baseline = last_good_->header()};
}

/// To be no worse than the errors allow is not enough for what has been seen to be wrong.
Verdict PhysicsLine::with_standing(PhysicsEvidence const& evidence, CaseResult const& result,
                                   Verdict const& verdict) const {
  if (!drift_.bad || (verdict.bad && !was_blind_)) return verdict;
  Grounds const& grounds = *drift_.grounds;
  auto const& digest = evidence.tonight.row->digest;
  bool const has_anchor = baselines_.at(evidence.input).first.has_value();
  bool const is_good_digest = digest == grounds.good_digest && digest != grounds.bad_digest;
  if (is_good_digest && !has_anchor) return {"identical"};
  bool const is_same_input = evidence.input == grounds.conditions;
  if (!has_anchor && !is_same_input)
    return drift_.carried("the input has changed, and the old executable has not run it");
  if (verdict.word == "identical" && (digest != grounds.bad_digest || !is_same_input))
    return verdict;
  Measured good = grounds.good;
  if (!is_same_input) {
    Tallies const anchor = tallies_of(baselines_.at(evidence.input).first.value());
    if (!anchor.by_name.contains(grounds.subject)) return verdict;
    good = anchor.by_name.at(grounds.subject);
  }
  double const scale = grounds.good.value != 0 ? good.value / grounds.good.value : 1;
  if (!shows_mend(tallies_of(result), grounds.subject, good, scale * grounds.shift))
    return drift_.carried("this run does not show it mended");
  return has_anchor ? verdict : Verdict{"compatible", false, grounds.subject + " is as it was"};
}

Verdict PhysicsLine::convicted(PhysicsEvidence const& evidence, Verdict verdict,
                               Verdict const& before) const {
  if (verdict.is_carried) return verdict;
  CaseSummary const& row = *evidence.tonight.row;
  Grounds grounds = verdict.grounds ? *verdict.grounds : Grounds{};
  grounds.conditions = evidence.input;
  grounds.bad_digest = row.digest.value_or("");
  grounds.primaries = static_cast<double>(row.primaries.value_or(0));
  if (last_good_) {
    verdict.baseline = last_good_->header();
    grounds.good_digest = last_good_->row->digest.value_or("");
    include(grounds.good_programs, last_good_->program());
  } else if (before.bad && before.grounds) {
    grounds.good_digest = before.grounds->good_digest;
  }
  verdict.found(std::move(grounds), before, evidence.tonight.header(), evidence.tonight.program());
  return verdict;
}

/// An anchor gives way to a result with twice the primaries or with further tallies, so that a
/// short trial does not blur every later comparison.
void PhysicsLine::keep(PhysicsEvidence const& evidence, CaseResult const* result) {
  Sighting const tonight = evidence.tonight;
  Baseline& baseline = baselines_[evidence.input];
  good_before_last_ = std::exchange(last_good_, tonight);
  if (tonight.row->digest) baseline.digests.insert(*tonight.row->digest);
  if (!result || !baseline.first) return baseline.anchors.push_back({tonight});
  double const gain = static_cast<double>(result->repeats.back().primaries) /
                      static_cast<double>(baseline.first->repeats.back().primaries);
  auto const kinds = [](CaseResult const& each) {
    auto const tallies = each.engine_result.value().find("per_primary");
    return tallies ? tallies->value().size() : 0;
  };
  if (gain < 2 && (gain < 0.8 || kinds(*result) <= kinds(*baseline.first)))
    return baseline.anchors.push_back({tonight});
  baseline.anchors.push_front({tonight});
  baseline.first = *result;
}

void PhysicsLine::overrule(PhysicsEvidence const& evidence, Verdict const& verdict) {
  if (verdict.can_be_accepted()) drift_ = verdict.bad ? verdict : Verdict{};
  if (!verdict.bad) return keep(evidence, nullptr);
  Sighting const tonight = evidence.tonight;
  if (!last_good_ || last_good_->row != tonight.row) return;
  last_good_ = good_before_last_;
  Baseline& baseline = baselines_[evidence.input];
  baseline.first.reset();
  std::erase_if(baseline.anchors, [&](Anchor const& each) {
    return each.sighting.row == tonight.row && !each.is_reference;
  });
  baseline.digests.erase(tonight.row->digest.value_or(""));
}

void PhysicsLine::restart(std::optional<Sighting> from, std::string const& input) {
  *this = {};
  if (!from) return;
  last_good_ = from;
  baselines_[input].anchors.push_back({*from});
  if (from->row->digest) baselines_[input].digests.insert(*from->row->digest);
}

std::vector<Sighting> PhysicsLine::witnesses() const {
  std::vector<Sighting> all;
  if (last_good_) all.push_back(*last_good_);
  for (auto const& [input, baseline] : baselines_) {
    if (!baseline.anchors.empty()) all.push_back(baseline.anchors.front().sighting);
  }
  return all;
}

bool PhysicsLine::has_anchor(std::string const& input) const {
  return baselines_.contains(input) && !baselines_.at(input).anchors.empty();
}

}  // namespace bench
