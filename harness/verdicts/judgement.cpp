#include "verdicts/judgement.hpp"

#include "support/error.hpp"
#include "verdicts/kernels.hpp"
#include "verdicts/physics.hpp"

namespace bench {
namespace {

/// Throws `InputError` if the file is damaged.
CaseResult load_physics(Sighting sighting) {
  Path const file = sighting.night->folder / case_file(sighting.row->key);
  CaseResult result = load_case_result(file);
  if (result.status != Status::ok || !result.digest_run || !result.engine_result) {
    throw InputError("{}: it lacks the result that the run's summary tells of", file.string());
  }
  return result;
}

/// Judges physics against a case's first sound night, so that small changes cannot add up unseen.
class PhysicsJudge {
 public:
  PhysicsJudge(Judge const& judge, Night const& night, std::vector<std::string>& warnings)
      : judge_(judge),
        night_(night),
        warnings_(warnings),
        checks_(check_digests(night.summary.cases)) {}

  Verdict verdict_on(CaseSummary const& row) const {
    bool const has_only_tallies = !row.key.has_digest() && !night_.header().imported;
    if (!row.primaries_per_s || !(row.digest || has_only_tallies)) return {};
    try {
      return compare(row, load_physics({&night_, &row}));
    } catch (InputError const& error) {
      return {"damaged", true, error.what()};
    }
  }

 private:
  struct Anchor {
    Sighting sighting;
    CaseResult result;
  };

  Verdict compare(CaseSummary const& row, CaseResult const& result) const {
    std::vector<Sighting> earlier = judge_.finished(row.key);
    bool const is_new = earlier.empty();
    std::erase_if(earlier,
                  [&](Sighting seen) { return seen.row->input_sha256 != row.input_sha256; });
    if (auto verdict = find_unsoundness(result)) {
      date(*verdict, earlier, row,
           [](CaseResult const& then) { return find_unsoundness(then).has_value(); });
      return *verdict;
    }
    Verdict verdict = is_new            ? judge_.first_sight(row.key)
                      : earlier.empty() ? input_changed()
                                        : Verdict{"new"};
    if (auto const anchor = find_anchor(earlier)) {
      auto const against_anchor = [&](CaseResult const& later) {
        return compare_physics(anchor->result, later, night_.summary.cases.size());
      };
      verdict = against_anchor(result);
      verdict.baseline = anchor->sighting.night->header();
      if (verdict.bad) {
        date(verdict, earlier, row,
             [&](CaseResult const& then) { return against_anchor(then).bad; });
      } else if (auto const last = verdict.is_quiet() ? std::nullopt : try_to_load(earlier.back());
                 last && compare_physics(*last, result, 1).is_quiet()) {
        verdict = {.word = "identical", .baseline = earlier.back().night->header()};
      }
    }
    if (verdict.bad) return verdict;
    if (auto const fault = disagreement(row)) return *fault;
    auto const deposits = against_standard(row, result);
    return deposits && (deposits->bad || verdict.word == "new") ? *deposits : verdict;
  }

  std::optional<Verdict> against_standard(CaseSummary const& row, CaseResult const& result) const {
    auto const& rows = night_.summary.cases;
    CaseSummary const* const standard = find_standard(row, rows);
    auto const usual = standard ? try_to_load({&night_, standard}) : std::nullopt;
    return usual ? compare_deposits(*usual, result, rows.size()) : std::nullopt;
  }

  /// The first sound night. It gives way to one that agrees with it and has twice the primaries,
  /// so that a short trial does not blur every later comparison.
  std::optional<Anchor> find_anchor(std::vector<Sighting> const& earlier) const {
    std::optional<Anchor> anchor;
    std::optional<std::string> bad_digest;
    for (Sighting const seen : earlier) {
      if (anchor && ((bad_digest && seen.row->digest == bad_digest) ||
                     seen.row->primaries < 2 * anchor->sighting.row->primaries.value_or(0)))
        continue;
      auto result = try_to_load(seen);
      if (!result || find_unsoundness(*result)) continue;
      if (anchor && compare_physics(anchor->result, *result, night_.summary.cases.size()).bad) {
        bad_digest = seen.row->digest;
      } else {
        anchor = {seen, std::move(*result)};
      }
    }
    return anchor;
  }

  /// Goes back to the last night that was not bad. Nights with one digest are taken to be alike.
  template<class IsBad>
  void date(Verdict& verdict, std::vector<Sighting> const& earlier, CaseSummary const& row,
            IsBad const& is_bad) const {
    verdict.since = night_.header();
    std::optional<std::string> bad_digest;
    for (auto seen = earlier.rbegin(); seen != earlier.rend(); ++seen) {
      // A fault too rare for the digest run leaves the good nights with tonight's digest too.
      if (seen->row->digest != bad_digest || earlier.front().row->digest == row.digest) {
        auto const result = try_to_load(*seen);
        if (!result) continue;
        if (!is_bad(*result)) {
          verdict.baseline = seen->night->header();
          return;
        }
        bad_digest = seen->row->digest;
      }
      verdict.since = seen->night->header();
    }
  }

  std::optional<Verdict> disagreement(CaseSummary const& row) const {
    for (DigestCheck const& check : checks_) {
      CaseSummary const& first = *check.cases.front();
      if (std::ranges::count(check.cases, &row) == 0 || row.digest == first.digest) continue;
      return Verdict{"modes-differ", true, "its digest is not that of " + first.key.name()};
    }
    return std::nullopt;
  }

  std::optional<CaseResult> try_to_load(Sighting sighting) const try {
    return load_physics(sighting);
  } catch (InputError const& error) {
    std::string const warning = fmt::format("{}; passing over it", error.what());
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    return std::nullopt;
  }

  Judge const& judge_;
  Night const& night_;
  std::vector<std::string>& warnings_;
  std::vector<DigestCheck> checks_;
};

/// Against the last night on which the case's time was good, or else the last on which it ran.
Verdict kernel_verdict(Judge const& judge, Sighting tonight, Verdict const& time) try {
  if (!needs_gpu(tonight.row->key.mode) || !tonight.row->primaries_per_s) return {};
  std::optional<Sighting> earlier;
  for (Sighting const seen : judge.finished(tonight.row->key)) {
    if (seen.row->input_sha256 == tonight.row->input_sha256) earlier = seen;
    if (time.baseline && time.baseline->run == seen.night->header().run) break;
  }
  if (!earlier) return {};
  Verdict verdict = compare_kernels(load_physics(*earlier), load_physics(tonight));
  if (verdict.word != Verdict().word) verdict.baseline = earlier->night->header();
  return verdict;
} catch (InputError const&) {
  return {};  // Physics names a damaged file.
}

/// Adds what may explain a case's time to the verdict on it.
void explain_time(CaseVerdict& verdicts, CaseSummary const& row) {
  Verdict& time = verdicts.time;
  auto const add = [&](std::string const& cause) {
    if (!time.is_quiet()) time.message = time.message ? *time.message + "; " + cause : cause;
  };
  if (time.bad && verdicts.kernels.message) add(*verdicts.kernels.message);
  if (auto const cause = row.disturbance()) add("disturbed: " + *cause);
}

/// Cases with one cause share a line.
void warn_of_disturbances(std::vector<CaseSummary> const& rows, Words& warnings) {
  std::map<std::string, Words> cases;
  for (CaseSummary const& row : rows) {
    if (auto const cause = row.disturbance()) cases[*cause].push_back(row.key.name());
  }
  for (auto const& [cause, names] : cases) {
    std::string const verb =
        names.size() == 1 ? "was" : fmt::format("and {} more were", names.size() - 1);
    warnings.push_back(fmt::format("{} {} disturbed: {}", names.front(), verb, cause));
  }
}

/// Reading every night's physics would be slow, and it matters only where a case seems to gain.
std::vector<CaseVerdict> assess_past(Judge const& judge, Night const& night) {
  auto verdicts = judge.assess(night);
  std::vector<std::string> warnings;
  std::optional<PhysicsJudge> physics;
  for (std::size_t i = 0; i < night.summary.cases.size(); ++i) {
    if (verdicts[i].time.word != "faster" && verdicts[i].memory.word != "smaller") continue;
    if (!physics) physics.emplace(judge, night, warnings);
    verdicts[i].physics = physics->verdict_on(night.summary.cases[i]);
  }
  return verdicts;
}

}  // namespace

Judge replay(History const& history) {
  Judge judge;
  std::string previous;
  for (Night const& night : history.nights) {
    std::string const& run = night.header().run;
    // The accepted run itself may since have been deleted.
    for (Acceptance const& acceptance : history.acceptances) {
      if (acceptance.run <= previous || acceptance.run > run) continue;
      for (std::string const& name : acceptance.cases) judge.accept(name);
    }
    previous = run;
    if (&night != &history.nights.back()) judge.remember(night, assess_past(judge, night));
  }
  return judge;
}

Judgement judge_newest(History const& history) {
  Judgement judgement{.system = history.system, .warnings = history.damage};
  if (history.newest_is_damaged) judgement.faults.emplace_back("the newest run cannot be read");
  if (history.nights.empty()) {
    if (!history.newest_is_damaged) judgement.faults.emplace_back("there is no run");
    return judgement;
  }
  Night const& night = history.nights.back();
  Judge const judge = replay(history);
  judgement.run = night.header();
  judgement.folder = night.folder;
  judgement.cases = judge.assess(night);
  PhysicsJudge const physics(judge, night, judgement.warnings);
  for (std::size_t i = 0; i < night.summary.cases.size(); ++i) {
    CaseSummary const& row = night.summary.cases[i];
    CaseVerdict& verdicts = judgement.cases[i];
    verdicts.physics = physics.verdict_on(row);
    verdicts.kernels = kernel_verdict(judge, {&night, &row}, verdicts.time);
    explain_time(verdicts, row);
  }
  warn_of_disturbances(night.summary.cases, judgement.warnings);
  auto const was_started = [](CaseSummary const& row) { return was_tried(row.status); };
  if (!judgement.is_bad() && std::ranges::none_of(night.summary.cases, was_started)) {
    judgement.faults.emplace_back("the run measured no case");
  }
  return judgement;
}

void require_fresh(Judgement& judgement, double max_hours) {
  if (!judgement.run || judgement.run->imported) return;
  double const hours = judgement.run->hours_since_start();
  if (hours <= max_hours) return;
  judgement.faults.push_back(
      fmt::format("the newest run is stale: it started {:.1f} hours ago, and --max-age is {:g}",
                  hours, max_hours));
}

}  // namespace bench
