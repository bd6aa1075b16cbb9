#include "studies/trial_book.hpp"

#include <algorithm>

#include "support/countdown.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

void refuse_memory(TuningTrial& trial, char const* verb, double bytes, double budget) {
  trial.status = Status::out_of_memory;
  trial.message =
      fmt::format("{} {:.3g} GB, over the budget of {:g} GB", verb, bytes / 1e9, budget / 1e9);
}

std::string describe_trial(TuningTrial const& trial) {
  TrialKey const& key = trial.key;
  std::string text = fmt::format("{}: {}", trial.stage, key.settings.text());
  if (key.precision) text += ", " + *key.precision;
  if (key.range_cut) text += fmt::format(", range cut {:g} cm", *key.range_cut);
  text += fmt::format(", {} primaries: ", key.primaries);
  if (trial.is_ok()) return text + format_figure(trial.rate()) + " primaries/s";
  return text + name_of(trial.status) + ": " + trial.message.value_or("");
}

}  // namespace

TuningTrial TrialBook::measure(TrialKey const& key, std::string const& stage, Seconds patience) {
  if (auto const* const stored = find_by(tuning_.trials, key, &TuningTrial::key)) return *stored;
  TuningTrial trial{key, stage};
  auto const& budget = tuning_.memory_budget_bytes;
  if (auto const bytes = expected_device_bytes(key); budget && bytes && *bytes > *budget) {
    refuse_memory(trial, "not run: it would take", *bytes, *budget);
  } else {
    run(trial, std::min(patience, timeout_));
  }
  std::string line = describe_trial(trial);
  if (deadline_ != Clock::time_point::max())
    line +=
        fmt::format(" (at most {})", format_time_left(Seconds(deadline_ - Clock::now()).count()));
  note("{}", line);
  tuning_.trials.push_back(trial);
  save();
  return trial;
}

void TrialBook::run(TuningTrial& trial, Seconds patience) {
  Job job = job_;
  job.settings = trial.key.settings;
  job.range_cut = trial.key.range_cut;
  job.key.precision = trial.key.precision.value_or(job.key.precision);
  auto const start = Clock::now();
  Seconds const left = deadline_ - start;
  if (left.count() <= 0) throw OutOfTime();
  std::optional<Success> success;
  try {
    success = execute(job, {trial.key.primaries}, std::min(patience, left));
  } catch (Failure const& failure) {
    trial.status = failure.status;
    trial.message = failure.message;
  }
  trial.wall_seconds = Seconds(Clock::now() - start).count();
  if (trial.status == Status::timeout) {
    if (left < patience) throw OutOfTime();
    trial.message = fmt::format("too slow, and stopped after {:.2g} s", patience.count());
  }
  if (!success) return;
  try {
    read(trial, *success);
    check(trial);
  } catch (InputError const& error) {
    trial.status = Status::failed;
    trial.message = error.what();
    trial.digest.reset();
  }
}

void TrialBook::read(TuningTrial& trial, Success const& success) {
  trial.transport_seconds = success.seconds();
  trial.primaries_per_s = overall_rate(success.samples);
  trial.digest = success.samples.front().digest;
  for (Sample const& sample : success.samples) {
    trial.host_peak_bytes = std::max(trial.host_peak_bytes, sample.host_peak_bytes);
    trial.device_peak_bytes = std::max(trial.device_peak_bytes, sample.device_peak_bytes);
  }
  if (trial.key.precision) {
    for (auto const& [name, tally] :
         success.result["per_primary"]["deposit_by_material"].members()) {
      auto const of_seeds = tally.optional_number("seed_sem");
      trial.deposits[name] = {tally["mean"].number(),
                              of_seeds ? of_seeds : tally.optional_number("sem")};
    }
  } else if (trial.key.settings.empty() && trial.stage == "search") {
    JsonNode const chosen = success.result["input"]["run"];
    for (char const* name :
         {"track_slots", "primary_batch", "secondary_factor", "streams", "threads"}) {
      tuning_.defaults = tuning_.defaults.with(name, chosen.optional_number(name));
    }
  }
}

void TrialBook::check(TuningTrial& trial) const {
  auto const& budget = tuning_.memory_budget_bytes;
  if (auto const peak = std::max(trial.host_peak_bytes, trial.device_peak_bytes);
      budget && peak > budget) {
    refuse_memory(trial, "it took", *peak, *budget);
  }
  if (trial.key.precision) return;
  for (TuningTrial const& other : tuning_.trials) {
    if (!other.is_ok() || other.key.precision || other.key.primaries != trial.key.primaries ||
        other.digest == trial.digest)
      continue;
    trial.status = Status::failed;
    trial.message = "it gave another digest than " + other.key.settings.text();
    return;
  }
}

std::optional<double> TrialBook::expected_device_bytes(TrialKey const& key) const {
  auto const capacity_of = [&](Settings const& settings) {
    auto const value = [&](char const* name) {
      return settings.find(name).value_or(tuning_.defaults.find(name).value_or(0));
    };
    return value("track_slots") * value("secondary_factor");
  };
  double const capacity = capacity_of(key.settings);
  std::map<double, double> least_bytes;  // By capacity.
  for (TuningTrial const& trial : tuning_.trials) {
    double const known = capacity_of(trial.key.settings);
    if (!trial.device_peak_bytes || trial.key.precision != key.precision || known == 0) continue;
    double& bytes = least_bytes.try_emplace(known, *trial.device_peak_bytes).first->second;
    bytes = std::min<double>(bytes, *trial.device_peak_bytes);
  }
  if (least_bytes.empty() || capacity == 0) return std::nullopt;
  auto const [low, low_bytes] = *least_bytes.begin();
  auto const [high, high_bytes] = *least_bytes.rbegin();
  if (low == high) return capacity >= low ? std::optional(low_bytes) : std::nullopt;
  return low_bytes + (high_bytes - low_bytes) * (capacity - low) / (high - low);
}

double TrialBook::seconds_of(std::string const& stage) const {
  return sum_of(tuning_.trials, [&](TuningTrial const& trial) {
    return trial.stage == stage ? trial.wall_seconds : 0;
  });
}

}  // namespace bench
