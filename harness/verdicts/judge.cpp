#include "verdicts/judge.hpp"

namespace bench {
namespace {

/// Whether a run of this one's suite and choices has had the case.
bool was_planned_like(Line const& line, RunHeader const& header) {
  return std::ranges::any_of(line.planned, [&](Night const* then) {
    return then->header().suite == header.suite && then->header().choices == header.choices;
  });
}

/// Unlike a few cases that were run by hand.
bool is_scheduled(RunHeader const& header) {
  return header.is_nightly.value_or(true) || header.filters.empty();
}

CaseVerdict without_result(Line const& line, Verdict completion, Night const& night) {
  CaseVerdict const& before = line.latest;
  // A case that cannot run here is no news, unless it could before, or has failed.
  if (completion.word != "ok" && (line.last_ok || before.completion.bad)) completion.bad = true;
  if (completion.bad) {
    completion.baseline = line.last_ok;
    completion.since = before.completion.bad ? before.completion.since : night.header();
  }
  return {before.key, completion, before.physics.unmeasured(), before.time.unmeasured(),
          before.memory.unmeasured()};
}

void accept_aspects(Line& line, Words const& names, bool is_lost) {
  auto const takes = [&](char const* name, Verdict& verdict) {
    if (!names.empty() && !contains(names, name)) return false;
    if (verdict.word != Verdict().word && verdict.word != "ok") verdict = {"accepted"};
    return true;
  };
  CaseVerdict& latest = line.latest;
  // A verdict that was handed on to a night with no result is of the result before.
  std::optional<Sighting> last;
  if (!is_lost && !line.finished.empty()) last = line.finished.back();
  line.is_accepted = is_lost;
  Verdict const completion = latest.completion;
  if (takes("completion", latest.completion)) {
    if (completion.word != "ok") line.last_ok.reset();
    latest.completion = {completion.word, false, completion.message};
  }
  if (takes("physics", latest.physics))
    line.physics.restart(last, last ? line.inputs.of(*last->row) : "");
  if (takes("time", latest.time)) {
    line.time = {};
    if (last) line.time.remember(*last, line.conditions(*last), {});
  }
  if (takes("memory", latest.memory)) {
    line.memory = {};
    if (last) line.memory.remember(*last, line.conditions(*last), {});
  }
}

}  // namespace

Verdict Line::first_sight(Sighting tonight) const {
  if (is_accepted) return {"accepted"};
  if (finished.empty()) return {"new"};
  Conditions const now = conditions(tonight);
  Conditions const then = conditions(finished.back());
  return now == then ? Verdict{"new"} : now.difference_from(then);
}

void Judge::meet(Night const& night) {
  for (Case const& key : night.summary.pending) lines_[key.name()].latest.key = key;
  for (CaseSummary const& row : night.summary.cases) {
    Line& line = lines_[row.key.name()];
    CaseVerdict& latest = line.latest;
    latest.key = row.key;
    if (row.primaries_per_s)
      line.inputs.meet(row, latest.physics.bad || latest.time.bad || latest.memory.bad);
  }
}

void Judge::add_absent(Night const& night, std::vector<CaseVerdict>& verdicts) const {
  for (Case const& key : night.summary.pending) {
    verdicts.push_back(
        without_result(line(key), {"unfinished", true, "the run has not got to it"}, night));
  }
  std::set<std::string> planned;
  for (CaseVerdict const& verdict : verdicts) planned.insert(verdict.key.name());
  RunHeader const& header = night.header();
  for (auto const& [name, line] : lines_) {
    if (planned.contains(name) || line.is_retired) continue;
    if (!line.last_ok && !line.latest.completion.bad) continue;
    Case const& key = line.latest.key;
    auto const covers = key.is_variation() && header.choices.is_open() ? matches_by_name : matches;
    bool const has_engine = header.engines.empty() || header.find_engine(key.engine);
    if (!covers(header.filters, key) || !has_engine || !was_planned_like(line, header)) continue;
    verdicts.push_back(
        without_result(line, {"dropped", true, "it is no longer in the run"}, night));
  }
}

std::vector<CaseVerdict> Judge::assess(Night const& night) const {
  struct Measurement {
    std::size_t index;
    Line const& line;
    Conditions conditions;
    std::optional<std::size_t> evidence{};
  };
  std::vector<CaseVerdict> verdicts;
  std::vector<Measurement> measured;
  std::vector<TimingEvidence> evidence;
  for (CaseSummary const& row : night.summary.cases) {
    Line const& own = line(row.key);
    verdicts.push_back(
        without_result(own, {name_of(row.status), is_failure(row.status), row.message}, night));
    if (!row.primaries_per_s) continue;
    Measurement& each = measured.emplace_back(
        Measurement{verdicts.size() - 1, own, own.conditions({&night, &row})});
    if (auto times = own.time.evidence({&night, &row}, each.conditions, own.latest.time)) {
      each.evidence = evidence.size();
      evidence.push_back(*std::move(times));
    }
  }
  auto const findings = judge_timings(evidence);
  for (auto const& [index, own, conditions, place] : measured) {
    Sighting const tonight{&night, &night.summary.cases[index]};
    auto const finding = place ? std::optional(findings[*place]) : std::nullopt;
    Verdict const otherwise = own.first_sight(tonight);
    CaseVerdict& verdict = verdicts[index];
    verdict.time = own.time.judge(tonight, conditions, own.latest.time, finding, otherwise);
    verdict.is_suspect = (finding && finding->is_suspect && !tonight.confirmation()) ||
                         own.time.needs_pairs(tonight, conditions, own.latest.time);
    verdict.memory = own.memory.judge(tonight, conditions, own.latest.memory, otherwise.word);
  }
  add_absent(night, verdicts);
  return verdicts;
}

void Judge::remember(Night const& night, std::vector<CaseVerdict> const& verdicts) {
  if (is_scheduled(night.header())) {
    for (auto& [name, own] : lines_) ++own.nights_without;
  }
  auto const& rows = night.summary.cases;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    CaseVerdict const& verdict = verdicts[i];
    Line& own = line(verdict.key);
    own.latest = verdict;
    own.night = &night;
    own.nights_without = 0;
    own.is_retired = false;
    if (!was_planned_like(own, night.header())) own.planned.push_back(&night);
    if (i >= rows.size() || !rows[i].primaries_per_s) continue;
    Sighting const tonight{&night, &rows[i]};
    own.finished.push_back(tonight);
    own.last_ok = night.header();
    own.is_accepted = false;
    // What wrong physics gains is no baseline.
    if (verdict.physics.bad && verdict.physics.baseline) continue;
    Conditions const conditions = own.conditions(tonight);
    own.time.remember(tonight, conditions, verdict.time);
    own.memory.remember(tonight, conditions, verdict.memory);
  }
}

void Judge::accept(Acceptance const& acceptance, bool is_lost) {
  programs_before_acceptance_.clear();
  for (std::string const& name : acceptance.cases) {
    auto const found = lines_.find(name);
    if (found == lines_.end()) continue;
    Line& own = found->second;
    for (std::string const& program : own.time.programs())
      include(programs_before_acceptance_, program);
    include(programs_before_acceptance_, own.physics.good_program());
    accept_aspects(own, acceptance.aspects, is_lost);
    bool const has_gone = own.latest.completion.word == "dropped" && !own.latest.completion.bad;
    if (has_gone || contains(acceptance.retired, name)) {
      own.is_retired = true;
      own.last_ok.reset();
    }
  }
}

void Judge::forget_verdicts() {
  for (auto& [name, own] : lines_) own.latest = {own.latest.key};
}

std::set<std::string> Judge::wanted_programs() const {
  Words all = programs_before_acceptance_;
  for (auto const& [name, own] : lines_) {
    for (std::string const& program : own.time.programs()) all.push_back(program);
    include(all, own.physics.good_program());
    include(all, own.memory.good_program());
    for (Aspect const& aspect : standing_aspects) {
      Verdict const& verdict = own.latest.*aspect.verdict;
      if (!verdict.bad || !verdict.grounds) continue;
      for (std::string const& program : verdict.grounds->good_programs) all.push_back(program);
    }
  }
  return {all.begin(), all.end()};
}

}  // namespace bench
