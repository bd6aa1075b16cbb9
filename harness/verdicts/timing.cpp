#include "verdicts/timing.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr double suspect_alpha = 0.05;
constexpr double creep_alpha = 0.01;
/// The chance of a false alarm on one night, from each of the two ways of raising one.
constexpr double alarm_alpha = 0.01;

/// Fewer nights do not show how the machine drifts from one to the next. A change must then be
/// shown to exceed a margin for that: 5%, and more in proportion where repeats scatter by over 2%.
constexpr std::size_t least_history = 3;
constexpr double drift_margin = 0.0488;  // log(1.05)
constexpr double usual_scatter = 0.02;

/// A case is not called unchanged while it may be this much slower.
constexpr double widest_doubt = 0.14;  // log(1.15)

/// What single repeats are taken to scatter by, where nothing shows it.
constexpr Measured assumed_noise{0, 0.03 * 0.03, 8};

bool has_history(TimingEvidence const& each) { return each.history.size() >= least_history; }

/// Where the next night should fall: the mean so far, with the error of a single night about it.
Measured predict(std::vector<Measured> const& history) {
  Measured prediction = trimmed_mean(list_of(history, &Measured::value), 0);
  prediction.variance *= history.size() + 1;
  return prediction;
}

/// Tonight less the baseline, for each case.
std::vector<Measured> changes_of(std::vector<TimingEvidence> const& cases) {
  std::vector<Measured> baselines(cases.size());
  std::vector<Measured> tonights = list_of(cases, &TimingEvidence::tonight);
  std::vector<Measured*> predictions;
  std::vector<Measured*> single_nights;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (has_history(cases[i])) {
      predictions.push_back(&(baselines[i] = predict(cases[i].history)));
    } else {
      single_nights.insert(single_nights.end(),
                           {&(baselines[i] = cases[i].history.back()), &tonights[i]});
    }
  }
  share_variances(predictions);
  share_variances(single_nights);
  for (Measured* night : single_nights) {
    if (night->freedom <= 0) *night = {night->value, assumed_noise.variance, assumed_noise.freedom};
  }
  std::vector<Measured> changes;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Measured const& baseline = baselines[i];
    // A prediction already holds the noise of one night.
    changes.push_back(has_history(cases[i]) ? Measured{tonights[i].value - baseline.value,
                                                       baseline.variance, baseline.freedom}
                                            : tonights[i] - baseline);
  }
  return changes;
}

/// A steady creep passes for noise in a prediction. So tonight is also set against the oldest
/// night, with the noise of neighbouring nights' differences, which count for 2/3 of a value each.
bool has_crept(TimingEvidence const& each) {
  if (!has_history(each)) return false;
  auto const& history = each.history;
  auto const steps = static_cast<double>(history.size() - 1);
  double squares = 0;
  for (std::size_t i = 1; i < history.size(); ++i)
    squares += std::pow(history[i].value - history[i - 1].value, 2);
  Measured const creep{each.tonight.value - history.front().value, squares / steps, steps * 2 / 3};
  return creep.value > least_change && creep.p_above() < creep_alpha;
}

/// The cases of one mode share their hardware, and so its noise.
double margin_for(std::string_view mode, std::vector<TimingEvidence> const& cases) {
  double sum = 0;
  for (TimingEvidence const& each : cases) sum += each.mode == mode ? each.repeat_variance : 0;
  double const scatter = std::sqrt(sum / std::ranges::count(cases, mode, &TimingEvidence::mode));
  return drift_margin * std::max(1.0, scatter / usual_scatter);
}

/// Which cases are surely slower or, with a `sign` of -1, faster.
std::vector<bool> stand_out(std::vector<TimingEvidence> const& cases,
                            std::vector<Measured> const& changes, int sign) {
  std::vector<double> p_values;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Measured const change = sign > 0 ? changes[i] : -changes[i];
    double const level = has_history(cases[i]) ? 0 : margin_for(cases[i].mode, cases);
    p_values.push_back(change.value > least_change ? change.p_above(level) : 1);
  }
  return holm(p_values, alarm_alpha);
}

std::vector<double> log_times(CaseSummary const& row) {
  return list_of(row.rates, [](double rate) { return -std::log(rate); });
}

}  // namespace

Measured nightly_time(CaseSummary const& row, RunHeader const& header) {
  if (row.rates.empty()) {
    auto const& [mean, sem] = row.primaries_per_s.value();
    return {-std::log(mean), std::pow(sem.value_or(0) / mean, 2),
            sem ? header.effort.repeats - 1.0 : 0};
  }
  return trimmed_mean(log_times(row), 0.2);
}

double repeat_variance(CaseSummary const& row) {
  if (row.rates.size() < 2) return 0;
  return trimmed_mean(log_times(row), 0).variance * row.rates.size();
}

Measured paired_change(Pairs const& pairs) {
  std::vector<double> differences;
  for (std::size_t i = 0; i < pairs.old_seconds.size(); ++i) {
    differences.push_back(std::log(pairs.new_seconds[i] / pairs.old_seconds[i]));
  }
  return trimmed_mean(differences, 0.1);
}

bool confirms_slowdown(Measured const& change, std::size_t suspects) {
  return change.value > least_change && change.p_above() < alarm_alpha / suspects;
}

bool shows_mend(TimingFinding const& finding, double shift, double alpha) {
  Measured const& change = finding.change;
  return (change.value <= least_change || change.value + change.margin() < shift / 2) &&
         (-change).p_above(finding.margin - shift) < alpha;
}

std::vector<TimingFinding> judge_timings(std::vector<TimingEvidence> const& cases) {
  auto const changes = changes_of(cases);
  auto const slower = stand_out(cases, changes, 1);
  auto const faster = stand_out(cases, changes, -1);
  auto const paired = std::ranges::count_if(cases, [](auto const& each) { return each.pairs; });
  std::vector<TimingFinding> findings;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    TimingFinding finding{.change = changes[i]};
    if (cases[i].pairs) {
      Measured const change = paired_change(*cases[i].pairs);
      finding.kind = confirms_slowdown(change, paired) ? Pace::slower
                     : slower[i]                       ? Pace::machine_slower
                                                       : Pace::cleared;
      if (confirms_slowdown(-change, paired) && faster[i]) finding.kind = Pace::faster;
      if (finding.kind != Pace::machine_slower) finding.change = change;
    } else {
      finding.is_suspect =
          (changes[i].value > least_change && changes[i].p_above() < suspect_alpha) ||
          (!faster[i] && has_crept(cases[i]));
      if (slower[i]) finding.kind = Pace::slower_unconfirmed;
      if (faster[i]) finding.kind = Pace::faster;
      if (!has_history(cases[i])) finding.margin = margin_for(cases[i].mode, cases) - drift_margin;
    }
    bool const is_wide = finding.change.value + finding.change.margin() > widest_doubt;
    if (is_wide && (finding.kind == Pace::cleared ||
                    (finding.kind == Pace::unchanged && !finding.is_suspect))) {
      finding.is_suspect = !cases[i].pairs && finding.change.value > drift_margin;
      finding.kind = Pace::inconclusive;
    }
    findings.push_back(finding);
  }
  return findings;
}

}  // namespace bench
