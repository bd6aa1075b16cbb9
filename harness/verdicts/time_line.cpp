#include "verdicts/time_line.hpp"

namespace bench {
namespace {

/// One fast night may be luck. This many in a row are the new level.
constexpr std::size_t nights_to_believe_faster = 2;

/// The chance that a slowdown is taken for mended: by evidence of the kind that showed it, and by
/// weaker evidence.
constexpr double mend_alpha = 0.01;
constexpr double weak_mend_alpha = 1e-4;

Verdict time_verdict(TimingFinding const& finding) {
  static std::map<Pace, Verdict> const verdicts = {
      {Pace::unchanged, {"unchanged"}},
      {Pace::inconclusive, {"inconclusive", false, "the timings scatter too widely to tell"}},
      {Pace::faster, {"faster"}},
      {Pace::cleared, {"cleared", false, "it is no slower in turn with the old executable"}},
      {Pace::machine_slower, {"machine-slower", false, "the old executable is now as slow"}},
      {Pace::slower_unconfirmed,
       {"slower-unconfirmed", true, "not timed against the old executable"}},
      {Pace::slower, {"slower", true, "confirmed in turn with the old executable"}}};
  Verdict verdict = verdicts.at(finding.kind);
  if (finding.kind == Pace::unchanged && finding.is_suspect)
    verdict = {"suspect", false, "'confirm' can tell if it is slower"};
  verdict.ratio = Ratio::of_logarithm(finding.change);
  return verdict;
}

/// Not bad, but too likely to be so for a baseline.
bool is_grave_suspect(Verdict const& time) {
  return time.word == "suspect" && time.ratio && time.ratio->low > 1.05;
}

/// Null if there are none, or if their old executable is one that was slow too.
Confirmation const* usable_pairs(Sighting tonight, Verdict const& before) {
  Confirmation const* const pairs = tonight.confirmation();
  return pairs && before.bad && before.grounds->convicts(pairs->old_sha256) ? nullptr : pairs;
}

bool clears(Sighting tonight, TimingFinding const& finding, Verdict const& before) {
  Grounds const& grounds = *before.grounds;
  if (Confirmation const* const pairs = usable_pairs(tonight, before))
    return shows_mend({.change = paired_change(pairs->pairs)}, grounds.shift, mend_alpha);
  bool const is_confirmed = before.word == "slower";
  bool const is_convicted = grounds.convicts(tonight.program());
  if (is_confirmed && is_convicted) return false;
  // A night that looked well got no pairs before runs said who made them.
  if (!tonight.header().is_nightly && !is_convicted && !tonight.header().imported)
    return !finding.is_suspect;
  bool const is_weak = is_convicted || (is_confirmed && !grounds.acquits(tonight.program()));
  return shows_mend(finding, grounds.shift, is_weak ? weak_mend_alpha : mend_alpha);
}

Measured time_of(Sighting seen) { return nightly_time(*seen.row, seen.header()); }

}  // namespace

TimeLine::Series const* TimeLine::nearest_series(Conditions const& conditions) const {
  Series const* const own = series_of(conditions);
  return own || series_.empty() ? own : &series_[latest_];
}

std::optional<TimingEvidence> TimeLine::evidence(Sighting tonight, Conditions const& conditions,
                                                 Verdict const& before) const {
  TimingEvidence times{time_of(tonight), {}};
  times.mode = tonight.row->key.mode;
  times.repeat_variance = repeat_variance(*tonight.row);
  if (Confirmation const* const pairs = usable_pairs(tonight, before)) times.pairs = &pairs->pairs;
  if (Series const* const series = series_of(conditions)) {
    times.history = series->times;
    times.repeat_variance = (times.repeat_variance + repeat_variance(*series->good.back().row)) / 2;
  } else if (before.bad && before.grounds->conditions == conditions.text()) {
    times.history = {before.grounds->good};
  } else if (times.pairs) {
    times.history = {times.tonight};
  } else {
    return std::nullopt;
  }
  return times;
}

Verdict TimeLine::judge(Sighting tonight, Conditions const& conditions, Verdict const& before,
                        std::optional<TimingFinding> const& finding,
                        Verdict const& otherwise) const {
  if (!finding) {
    return before.bad ? before.carried(
                            "the conditions have changed, and only pairs with the old "
                            "executable can clear it")
                      : otherwise;
  }
  Verdict verdict = time_verdict(*finding);
  Series const* const series = nearest_series(conditions);
  if (series) verdict.baseline = series->good.back().header();
  bool const is_weaker = before.word == "slower" && verdict.word != "slower";
  if (before.bad && (verdict.bad ? is_weaker : !clears(tonight, *finding, before)))
    return before.carried("no timing has cleared it; 'confirm' times it in pairs");
  if (!verdict.bad) return verdict;

  Grounds grounds;
  grounds.good_programs = good_programs(conditions, before);
  if (finding->kind == Pace::slower) {
    auto const& paired = tonight.confirmation()->old_sha256;
    include(grounds.good_programs, paired);
    // The slowdown may have come in steps since the executable that it was timed against.
    for (Sighting const seen : series ? series->good : std::deque<Sighting>()) {
      if (paired && seen.program() == paired) verdict.baseline = seen.header();
    }
  }
  grounds.conditions = conditions.text();
  grounds.shift = finding->change.value;
  grounds.good = time_of(tonight);
  grounds.good.value -= grounds.shift;
  verdict.found(std::move(grounds), before, tonight.header(), tonight.program());
  return verdict;
}

bool TimeLine::needs_pairs(Sighting tonight, Conditions const& conditions,
                           Verdict const& before) const {
  if (tonight.confirmation()) return false;
  if (before.bad) return true;
  return !series_.empty() && !series_of(conditions) &&
         series_[latest_].good.back().program() != tonight.program();
}

Words TimeLine::good_programs(Conditions const& conditions, Verdict const& before) const {
  if (before.bad && !before.grounds->good_programs.empty()) return before.grounds->good_programs;
  Series const* const series = nearest_series(conditions);
  if (!series) return {};
  std::vector nights(series->good.begin(), series->good.end());
  std::ranges::stable_sort(nights, {}, [](Sighting seen) { return time_of(seen).value; });
  Words programs;
  for (Sighting const seen : nights) include(programs, seen.program());
  return programs;
}

Words TimeLine::programs() const {
  Words all;
  for (Series const& series : series_) {
    for (Sighting const seen : series.good) include(all, seen.program());
  }
  return all;
}

void TimeLine::remember(Sighting tonight, Conditions const& conditions, Verdict const& verdict) {
  std::size_t const index =
      std::ranges::find(series_, conditions, &Series::conditions) - series_.begin();
  if (index < series_.size() && verdict.word != "faster") series_[index].faster.clear();
  if (verdict.bad || is_grave_suspect(verdict)) return;
  if (index == series_.size()) series_.push_back({conditions});
  Series& series = series_[latest_ = index];
  if (verdict.word != "faster" || series.good.empty()) {
    series.good.push_back(tonight);
    series.times.push_back(time_of(tonight));
    if (series.good.size() <= max_history) return;
    series.good.pop_front();
    series.times.erase(series.times.begin());
    return;
  }
  series.faster.push_back(tonight);
  if (series.faster.size() < nights_to_believe_faster) return;
  series.good.assign(series.faster.begin(), series.faster.end());
  series.times = list_of(series.good, time_of);
  series.faster.clear();
}

}  // namespace bench
