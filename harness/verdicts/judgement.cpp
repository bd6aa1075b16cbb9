#include "verdicts/judgement.hpp"

#include <mutex>

#include "results/run_folder.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "verdicts/kernels.hpp"
#include "verdicts/replay.hpp"
#include "verdicts/same_bits.hpp"
#include "verdicts/work.hpp"

namespace bench {
namespace {

/// A sound case that so many scheduled runs have left out is no longer expected each night.
constexpr int nights_to_leave_schedule = 2;

/// The last night with the newest one's input on which the case's time was good, or else the last
/// on which it ran.
std::optional<Sighting> last_good_night(Line const& line) {
  std::optional<Sighting> earlier;
  auto const& baseline = line.latest.time.baseline;
  std::string const input = line.inputs.of(*line.finished.back().row);
  for (Sighting const seen : std::span(line.finished).first(line.finished.size() - 1)) {
    if (line.inputs.of(*seen.row) == input) earlier = seen;
    if (baseline && baseline->run == seen.header().run) break;
  }
  return earlier;
}

Verdict kernel_verdict(Sighting earlier, Sighting newest) try {
  if (!needs_gpu(newest.row->key.mode)) return {};
  return compare_kernels(load_physics(earlier), load_physics(newest));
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
  if (time.bad && verdicts.work.message) add(*verdicts.work.message);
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

CaseVerdict explained(Line const& line) {
  CaseVerdict verdicts = line.latest;
  if (line.finished.empty() || line.finished.back().night != line.night) return verdicts;
  Sighting const newest = line.finished.back();
  if (auto const earlier = last_good_night(line)) {
    verdicts.kernels = kernel_verdict(*earlier, newest);
    verdicts.work = compare_work(*earlier->row, *newest.row);
    for (Verdict* const each : {&verdicts.kernels, &verdicts.work}) {
      if (each->word != Verdict().word) each->baseline = earlier->header();
    }
  }
  explain_time(verdicts, *newest.row);
  return verdicts;
}

/// In the order of the night's rows, and then the others by name.
std::vector<Line const*> lines_in_order(Judge const& judge, Night const& night) {
  std::vector<Line const*> lines;
  for (CaseSummary const& row : night.summary.cases) lines.push_back(&judge.line(row.key));
  std::set<Line const*> const own(lines.begin(), lines.end());
  for (auto const& [name, line] : judge.lines()) {
    if (!own.contains(&line)) lines.push_back(&line);
  }
  return lines;
}

Judgement sum_up(History const& history, Replay const& replay, bool has_older_cases) {
  Night const& night = history.nights.back();
  Judgement judgement{history.system, night.header(), night.folder, {}, {}, history.damage};
  for (std::string const& warning : replay.warnings()) judgement.warnings.push_back(warning);
  judgement.spells = replay.spells();
  std::string const& damaged = history.last_damaged_run;
  bool is_after_damage = !history.newest_is_damaged();
  for (Line const* const line : lines_in_order(replay.judge(), night)) {
    bool const is_older = line->night != &night;
    bool const is_expected = !line->is_retired && line->nights_without < nights_to_leave_schedule &&
                             (line->last_ok || !is_older);
    if ((is_older && !has_older_cases) || (!is_expected && !line->latest.is_bad())) continue;
    judgement.cases.push_back(explained(*line));
    if (!is_older) continue;
    judgement.cases.back().origin =
        std::make_shared<Origin const>(Origin{line->night->header(), line->night->folder});
    is_after_damage = is_after_damage && line->night->header().run > damaged;
  }
  if (history.newest_is_damaged()) {
    judgement.faults.emplace_back("the newest run cannot be read");
  } else if (!is_after_damage) {
    judgement.faults.push_back(
        fmt::format("run {} cannot be read, and not every case has been measured since", damaged));
  }
  warn_of_disturbances(night.summary.cases, judgement.warnings);
  auto const was_started = [](CaseSummary const& row) { return was_tried(row.status); };
  if (!judgement.is_bad() && std::ranges::none_of(night.summary.cases, was_started)) {
    judgement.faults.emplace_back("the run measured no case");
  }
  return judgement;
}

/// Each case by its own newest result, and all that stands against it.
Judgement judge_history(History const& history) {
  if (history.nights.empty()) {
    return {.system = history.system,
            .faults = {history.newest_is_damaged() ? "the newest run cannot be read"
                                                   : "there is no run"},
            .warnings = history.damage};
  }
  Replay replay(history);
  replay.to_end();
  return sum_up(history, replay, true);
}

/// What started more than that many hours ago is stale: the newest run, or else each case's own
/// newest result. An imported run has no age.
void require_fresh(Judgement& judgement, double max_hours) {
  auto const staleness = [&](RunHeader const& run) -> std::optional<std::string> {
    double const hours = run.hours_since_start();
    if (run.imported || hours <= max_hours) return std::nullopt;
    return fmt::format("started {:.1f} hours ago, and --max-age is {:g}", hours, max_hours);
  };
  if (!judgement.run) return;
  if (auto const age = staleness(*judgement.run)) {
    judgement.is_stale = true;
    return judgement.faults.push_back("the newest run is stale: it " + *age);
  }
  for (CaseVerdict& each : judgement.cases) {
    auto const age = each.origin ? staleness(each.origin->header) : std::nullopt;
    if (!age || each.completion.bad) continue;
    each.completion = {"stale", true, "its newest run " + *age, {}, each.origin->header};
  }
}

}  // namespace

Judgement judge_pair(History const& history) {
  Replay replay(history, false);
  replay.step();
  replay.judge().forget_verdicts();
  replay.step();
  return sum_up(history, replay, false);
}

std::set<CaseSummary const*> rows_in_use(History const& history) {
  if (history.nights.empty()) return {};
  Replay replay(history);
  replay.to_end();
  sum_up(history, replay, true);
  std::set<CaseSummary const*> rows;
  for (Night const& night : history.nights)
    rows.insert(night.consulted.begin(), night.consulted.end());
  for (auto const& [name, line] : replay.judge().lines()) {
    if (line.finished.empty()) continue;
    rows.insert(line.finished.back().row);
    for (Sighting const seen : line.physics.witnesses()) rows.insert(seen.row);
    if (needs_gpu(line.latest.key.mode)) {
      for (Sighting const seen : line.time.baseline()) rows.insert(seen.row);  // For its kernels.
    }
    for (Acceptance const& acceptance : history.acceptances) {
      auto const later = std::ranges::upper_bound(line.finished, acceptance.run, {},
                                                  [](Sighting seen) { return seen.header().run; });
      if (later != line.finished.begin() && contains(acceptance.cases, name))
        rows.insert(std::prev(later)->row);
    }
  }
  return rows;
}

JudgedSystems judge_systems(std::vector<Path> const& folders, Path const& results, double max_age) {
  std::vector<Path> others = systems_with_runs(results);
  for (std::error_code absent; Path const& own : folders)
    std::erase_if(
        others, [&](Path const& other) { return std::filesystem::equivalent(own, other, absent); });
  others.insert(others.begin(), folders.begin(), folders.end());

  JudgedSystems all;
  Countdown countdown(2 * others.size());
  for (Path const& folder : others) {
    countdown.pass("read " + all.histories.emplace_back(load_history(folder)).system);
  }
  all.judgements.resize(others.size());
  std::mutex telling;
  in_parallel(others.size(), [&](std::size_t index) {
    all.judgements[index] = judge_history(all.histories[index]);
    require_fresh(all.judgements[index], max_age);
    std::lock_guard const lock(telling);
    countdown.pass("judged " + all.histories[index].system);
  });
  require_same_bits(all.histories, all.judgements);
  Words bad;
  for (Judgement const& other : std::span(all.judgements).subspan(folders.size())) {
    if (other.is_bad()) bad.push_back(other.system);
  }
  all.histories.resize(folders.size());
  all.judgements.resize(folders.size());
  if (!bad.empty()) {
    all.judgements.front().warnings.push_back(
        fmt::format("bad, and left out here: {}; 'check --all' tells why", joined(bad, ", ")));
  }
  return all;
}

}  // namespace bench
