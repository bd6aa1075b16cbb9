#include "studies/search.hpp"

#include <algorithm>
#include <cmath>

#include "runner/sizing.hpp"
#include "support/error.hpp"
#include "verdicts/timing.hpp"

namespace bench {
namespace {

std::vector<std::pair<std::string, std::vector<double>>> usual_values(std::string const& mode,
                                                                      int cores) {
  std::vector<std::pair<std::string, std::vector<double>>> knobs;
  if (needs_gpu(mode)) {
    knobs = {{"track_slots", {3e5, 1e6, 3e6, 1e7, 3e7}},
             {"primary_batch", {64, 1024}},
             {"secondary_factor", {0.5, 1, 2}},
             {"streams", {1, 2, 4}}};
  }
  auto const add_threads = [&](std::initializer_list<int> counts) {
    std::vector<double>& values = knobs.emplace_back("threads", std::vector<double>()).second;
    for (int const count : counts) values.push_back(std::max(count, 1));
  };
  if (mode == "mixed") {
    add_threads({1, cores / 2, cores - 2});
  } else if (mode == "gpu+g4") {
    // A thread that waits for the GPU leaves its core free.
    add_threads({cores / 2, cores, 2 * cores});
  } else if (!needs_gpu(mode)) {
    add_threads({cores / 2, 3 * cores / 4, cores});
  }
  if (mode == cpu_mode) knobs.push_back({"primary_batch", {1, 8, 64}});
  return knobs;
}

/// A smaller gain is taken for noise, and does not move the search.
constexpr double least_gain = 1.01;
constexpr int most_passes = 8;
constexpr int least_pairs = 3;

bool gains(TuningTrial const& trial, TuningTrial const& over) {
  return trial.rate() > least_gain * over.rate();
}

/// Counts through the combinations, and says whether there was another.
bool next_combination(std::vector<std::size_t>& places, std::vector<Knob> const& knobs) {
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    if (++places[i] < knobs[i].values.size()) return true;
    places[i] = 0;
  }
  return false;
}

}  // namespace

/// Raises the primaries until they take about a trial's time. Settings that are a hundred times
/// slower than the best are thus tried on a hundredth of the work.
TuningTrial Search::settled(TrialKey key, Seconds patience) {
  double const aim = book_.tuning().seconds_per_trial;
  while (true) {
    TuningTrial trial = book_.measure(key, "search", patience);
    if (!trial.is_ok() || *trial.transport_seconds >= 0.7 * aim) return trial;
    double const primaries = key.primaries * std::min(aim / *trial.transport_seconds, 32.0);
    if (primaries > max_primaries) return trial;
    // The defaults' size lets earlier trials serve again.
    std::int64_t const usual = defaults_.is_ok() ? defaults_.key.primaries : 0;
    bool const is_near = key.primaries < usual && primaries > usual / 1.5;
    key.primaries = is_near ? usual : std::llround(std::ceil(primaries));
  }
}

Seconds Search::patience(TuningTrial const& rival) const {
  if (!rival.is_ok() && !defaults_.is_ok()) return no_timeout;
  double longest = book_.tuning().seconds_per_trial;
  for (TuningTrial const* trial : {&rival, &defaults_}) {
    if (!trial->is_ok()) continue;
    longest = std::max({longest, trial->wall_seconds, *trial->transport_seconds});
  }
  return Seconds(2 * longest + 1);
}

void Search::take_lead(TuningTrial const& trial) {
  best_ = trial;
  Tuning& tuning = book_.tuning();
  if (trial.is_ok()) tuning.primaries = trial.key.primaries;
  tuning.search = {trial.key.settings, trial.is_ok() ? trial.primaries_per_s : std::nullopt,
                   book_.seconds_of("search")};
}

void Search::measure_defaults() {
  defaults_ = settled({{}, book_.job().problem.digest_primaries}, no_timeout);
  if (defaults_.is_ok() || defaults_.status == Status::out_of_memory) return;
  throw Failure{defaults_.status, defaults_.message.value_or("")};
}

void Search::climb_from(Settings const& start, std::vector<Knob> const& knobs) {
  take_lead(start.empty()
                ? defaults_
                : settled({start, book_.job().problem.digest_primaries}, patience(best_)));
  for (int pass = 0; pass < most_passes; ++pass) {
    TrialKey const before = best_.key;
    for (auto const& [name, values] : knobs) {
      TrialKey const centre = best_.key;
      for (auto const& value : values) {
        TuningTrial const trial = book_.measure(
            {centre.settings.with(name, value), centre.primaries}, "search", patience(best_));
        // At a tie the default is to be preferred.
        if (gains(trial, best_) || (!value && trial.is_ok() && trial.rate() >= best_.rate()))
          take_lead(trial);
      }
      if (!best_.is_ok()) continue;
      if (auto const larger = settled(best_.key, patience(best_)); larger.is_ok())
        take_lead(larger);
    }
    if (best_.key == before) return;
  }
}

void Search::climb(std::vector<Knob> const& knobs) {
  Tuning& tuning = book_.tuning();
  climb_from(tuning.start, knobs);
  if (!tuning.start.empty() && (!best_.is_ok() || gains(defaults_, best_))) climb_from({}, knobs);
  take_lead(best_);
  tuning.search->finished = true;
}

void Search::sweep(std::vector<Knob> const& knobs) {
  if (!best_.is_ok()) return;
  TuningTrial const found = best_;
  TuningStage& sweep = book_.tuning().sweep.emplace();
  std::vector<std::size_t> places(knobs.size());
  do {
    TrialKey key{{}, found.key.primaries};
    for (std::size_t i = 0; i < knobs.size(); ++i) {
      key.settings = key.settings.with(knobs[i].name, knobs[i].values[places[i]]);
    }
    TuningTrial const trial = book_.measure(key, "sweep", patience(found));
    if (trial.rate() > sweep.primaries_per_s.value_or(0)) sweep = {key.settings, trial.rate()};
    if (gains(trial, found) && trial.rate() > best_.rate()) best_ = trial;
    sweep.seconds = book_.seconds_of("sweep");
  } while (next_combination(places, knobs));
  sweep.finished = true;
}

Seconds Search::cost_of_pairs(int pairs) const {
  double const transport =
      std::min(defaults_.transport_seconds.value_or(0), defaults_.wall_seconds);
  return Seconds(2 * pairs * (defaults_.wall_seconds + (long_trial_factor - 1) * transport));
}

void Search::confirm(int pairs, bool is_search_finished) {
  Tuning& tuning = book_.tuning();
  if (!best_.is_ok()) return;
  Settings const& winner = best_.key.settings;
  if (!defaults_.is_ok() || (winner.empty() && is_search_finished)) tuning.settings = winner;
  if (!defaults_.is_ok() || winner.empty()) return;
  if (!is_search_finished && !gains(best_, defaults_)) return;

  // Those of an earlier winner are no pairs with this one.
  auto const is_paired = [](TuningTrial const& trial) { return trial.key.pair.has_value(); };
  if (std::ranges::any_of(tuning.trials, [&](TuningTrial const& trial) {
        return is_paired(trial) && !trial.key.settings.empty() && trial.key.settings != winner;
      })) {
    std::erase_if(tuning.trials, is_paired);
  }
  std::int64_t const primaries =
      long_trial_factor * std::min(best_.key.primaries, defaults_.key.primaries);
  Pairs times;
  for (int pair = 0; pair < pairs; ++pair) {
    // Half a pair that was left by an interruption has drifted from its other half.
    auto const is_of_pair = [&](TuningTrial const& trial) { return trial.key.pair == pair; };
    if (std::ranges::count_if(tuning.trials, is_of_pair) == 1)
      std::erase_if(tuning.trials, is_of_pair);
    std::array<double, 2> rates{};
    // Each goes first in every other pair.
    for (int const side : {pair % 2, 1 - pair % 2}) {
      rates[side] =
          book_.measure({side == 1 ? winner : Settings(), primaries, pair}, "confirm").rate();
    }
    if (rates[0] == 0 || rates[1] == 0) {
      tuning.confirmation.reset();
      if (tuning.settings == winner) tuning.settings = {};
      return;
    }
    times.old_seconds.push_back(1 / rates[0]);
    times.new_seconds.push_back(1 / rates[1]);
    if (pair + 1 < least_pairs) continue;
    Measured const gain = -paired_change(times);
    tuning.confirmation = {winner, pair + 1, std::exp(gain.value), gain.margin(),
                           confirms_slowdown(gain, 1)};
  }
}

std::vector<Knob> knobs_of(std::string const& mode, int cores, KnobValues const& given,
                           Settings const& defaults) {
  std::vector<Knob> knobs;
  for (auto const& [name, usual] : usual_values(mode, cores)) {
    Knob& knob = knobs.emplace_back(Knob{name, {}});
    bool const is_given = given.contains(name);
    if (!is_given) knob.values.emplace_back();
    for (std::optional<double> value : is_given ? given.at(name) : usual) {
      if (value == defaults.find(name)) value.reset();
      if (!contains(knob.values, value)) knob.values.push_back(value);
    }
  }
  return knobs;
}

void require_knobs(std::string const& mode, KnobValues const& given, std::string_view option) {
  auto const knobs = knobs_of(mode, 1, {}, {});
  for (auto const& [name, values] : given) {
    if (contains(knobs, name, &Knob::name)) continue;
    throw InputError("{} {}: that setting does nothing in mode {}", option, name, mode);
  }
}

}  // namespace bench
