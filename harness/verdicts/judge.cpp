#include "verdicts/judge.hpp"

#include "verdicts/memory.hpp"

namespace bench {
namespace {

/// One fast night may be luck. This many in a row are the new level.
constexpr std::size_t nights_to_believe_faster = 2;

Verdict time_verdict(TimingFinding const& finding) {
  auto const verdict = [&](char const* word, bool bad, std::optional<std::string> message) {
    return Verdict{word, bad, std::move(message), Ratio::of_logarithm(finding.change)};
  };
  switch (finding.kind) {
    case Pace::faster:
      return verdict("faster", false, std::nullopt);
    case Pace::cleared:
      return verdict("cleared", false, "it looked slower, but not in turn with the old executable");
    case Pace::machine_slower:
      return verdict("machine-slower", false, "the old executable is now as slow");
    case Pace::slower_unconfirmed:
      return verdict("slower-unconfirmed", true, "not timed against the old executable");
    case Pace::slower:
      return verdict("slower", true, "confirmed in turn with the old executable");
    default:
      if (finding.is_suspect)
        return verdict("suspect", false, "'confirm' can tell if it is slower");
      return verdict("unchanged", false, std::nullopt);
  }
}

/// Not bad, but too likely to be so for a baseline.
bool is_grave_suspect(Verdict const& time) {
  return time.word == "suspect" && time.ratio && time.ratio->low > 1.05;
}

bool has_engine(RunHeader const& header, std::string const& engine) {
  return header.engines.empty() || header.find_engine(engine);
}

}  // namespace

void Judge::Baseline::add(Sighting sighting, bool bad) {
  if (bad) {
    if (!bad_since) bad_since = sighting.night;
    return;
  }
  bad_since = nullptr;
  if (!sighting.row || !sighting.row->primaries_per_s) return;
  good.push_back(sighting);
  if (good.size() > max_history) good.pop_front();
}

void Judge::Baseline::date(Verdict& verdict, Night const& night) const {
  if (!good.empty()) verdict.baseline = good.back().night->header();
  if (verdict.bad) verdict.since = (bad_since ? *bad_since : night).header();
}

Judge::Series const* Judge::series_of(CaseSummary const& row, Night const& night) const {
  auto const record = records_.find(row.key.name());
  if (record == records_.end()) return nullptr;
  auto const& all = record->second.series;
  auto const found = std::ranges::find(all, Conditions(row, night.header()), &Series::conditions);
  return found == all.end() ? nullptr : &*found;
}

std::vector<Sighting> Judge::time_baseline(CaseSummary const& row, Night const& night) const {
  Series const* const series = series_of(row, night);
  if (!series) return {};
  return {series->time.good.begin(), series->time.good.end()};
}

std::set<Night const*> Judge::baseline_nights() const {
  std::set<Night const*> nights;
  for (auto const& [name, record] : records_) {
    for (Series const& series : record.series) {
      for (Sighting const seen : series.time.good) nights.insert(seen.night);
    }
  }
  return nights;
}

std::vector<Sighting> const& Judge::finished(Case const& key) const {
  static std::vector<Sighting> const none;
  auto const record = records_.find(key.name());
  return record == records_.end() ? none : record->second.finished;
}

Verdict Judge::first_sight(Case const& key) const {
  return {accepted_.contains(key.name()) ? "accepted" : "new"};
}

Verdict Judge::completion_of(Case const& key, Verdict verdict, Night const& night) const {
  auto const record = records_.find(key.name());
  Baseline const none;
  Baseline const& baseline = record == records_.end() ? none : record->second.completion;
  // A case that cannot run here is no news, unless it could before.
  if (verdict.word != "ok" && !baseline.good.empty()) verdict.bad = true;
  if (verdict.bad) baseline.date(verdict, night);
  return verdict;
}

void Judge::add_absent(Night const& night, std::vector<CaseVerdict>& verdicts) const {
  for (Case const& key : night.summary.pending) {
    verdicts.push_back(
        {key, completion_of(key, {"unfinished", true, "the run has not got to it"}, night)});
  }
  std::set<std::string> planned;
  for (CaseVerdict const& verdict : verdicts) planned.insert(verdict.key.name());
  RunHeader const& header = night.header();
  for (auto const& [name, record] : records_) {
    if (planned.contains(name) || record.finished.empty()) continue;
    Case const& key = record.finished.back().row->key;
    auto const in_suite = [&](Sighting seen) {
      RunHeader const& then = seen.night->header();
      return then.suite == header.suite && then.choices == header.choices;
    };
    auto const covers = key.is_variation() && header.choices.is_open() ? matches_by_name : matches;
    if (!covers(header.filters, key) || !has_engine(header, key.engine) ||
        std::ranges::none_of(record.finished, in_suite))
      continue;
    verdicts.push_back(
        {key, completion_of(key, {"dropped", true, "it is no longer in the run"}, night)});
  }
}

std::vector<CaseVerdict> Judge::assess(Night const& night) const {
  std::vector<CaseVerdict> verdicts;
  std::vector<TimingEvidence> evidence;
  std::vector<std::pair<std::size_t, Series const*>> timed;
  for (CaseSummary const& row : night.summary.cases) {
    CaseVerdict& verdict = verdicts.emplace_back(CaseVerdict{row.key});
    verdict.completion =
        completion_of(row.key, {name_of(row.status), is_failure(row.status), row.message}, night);
    if (!row.primaries_per_s) continue;
    Series const* const series = series_of(row, night);
    if (!series) {
      auto const& earlier = finished(row.key);
      verdict.time =
          earlier.empty()
              ? first_sight(row.key)
              : Conditions(row, night.header())
                    .difference_from({*earlier.back().row, earlier.back().night->header()});
      if (row.host_peak_bytes || row.device_peak_bytes) verdict.memory = {verdict.time.word};
      continue;
    }
    std::vector<CaseSummary const*> earlier;
    for (Sighting const seen : series->memory.good) earlier.push_back(seen.row);
    verdict.memory = compare_memory(earlier, row);
    series->memory.date(verdict.memory, night);

    TimingEvidence& times =
        evidence.emplace_back(TimingEvidence{nightly_time(row, night.header()), {}});
    for (Sighting const seen : series->time.good) {
      times.history.push_back(nightly_time(*seen.row, seen.night->header()));
    }
    times.mode = row.key.mode;
    times.repeat_variance =
        (repeat_variance(row) + repeat_variance(*series->time.good.back().row)) / 2;
    auto const confirmation = night.confirmations.find(row.key.name());
    if (confirmation != night.confirmations.end()) times.pairs = &confirmation->second.pairs;
    timed.emplace_back(verdicts.size() - 1, series);
  }
  auto const findings = judge_timings(evidence);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    CaseVerdict& verdict = verdicts[timed[i].first];
    verdict.time = time_verdict(findings[i]);
    verdict.is_suspect = findings[i].is_suspect;
    Baseline const& baseline = timed[i].second->time;
    baseline.date(verdict.time, night);
    if (findings[i].kind != Pace::slower) continue;
    // The slowdown may have come in steps since the executable that it was timed against.
    auto const& paired = night.confirmations.at(verdict.key.name()).old_sha256;
    for (Sighting const seen : baseline.good) {
      RunHeader const& then = seen.night->header();
      if (paired && then.sha256_of(verdict.key.engine) == paired) verdict.time.baseline = then;
    }
  }
  add_absent(night, verdicts);
  return verdicts;
}

void Judge::remember(Night const& night, std::vector<CaseVerdict> const& verdicts) {
  auto const& rows = night.summary.cases;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    CaseVerdict const& verdict = verdicts[i];
    Sighting const sighting{&night, i < rows.size() ? &rows[i] : nullptr};
    Record& record = records_[verdict.key.name()];
    record.completion.add(sighting, verdict.completion.bad);
    if (!sighting.row || !sighting.row->primaries_per_s) continue;
    record.finished.push_back(sighting);
    if (verdict.physics.bad) continue;

    Conditions const conditions(rows[i], night.header());
    auto const known = std::ranges::find(record.series, conditions, &Series::conditions);
    Series& series =
        known != record.series.end() ? *known : record.series.emplace_back(Series{conditions});
    series.memory.add(sighting, verdict.memory.bad);
    if (verdict.time.word != "faster") {
      series.faster.clear();
      if (!is_grave_suspect(verdict.time)) series.time.add(sighting, verdict.time.bad);
      continue;
    }
    series.time.bad_since = nullptr;
    series.faster.push_back(sighting);
    if (series.faster.size() < nights_to_believe_faster) continue;
    series.time.good.assign(series.faster.begin(), series.faster.end());
    series.faster.clear();
  }
  accepted_.clear();
}

void Judge::accept(std::string const& name) {
  records_.erase(name);
  accepted_.insert(name);
}

}  // namespace bench
