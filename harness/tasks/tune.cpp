#include "tasks/tune.hpp"

#include <algorithm>
#include <cmath>

#include "studies/accuracy.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

constexpr double usual_budget = 110;
constexpr double usual_budget_with_sweeps = 3600;

/// The pairs get at most this share of the budget.
constexpr double most_for_pairs = 0.4;

/// Says whether the step ended within the time budget.
bool in_time(std::function<void()> const& step) try {
  step();
  return true;
} catch (OutOfTime const&) {
  return false;
}

Tuning resumed_tuning(Path const& file, Tuning const& now, TuneOptions const& options) {
  Tuning then = load_tuning(file);
  auto const require = [&](bool is_same, char const* difference) {
    if (is_same) return;
    throw InputError("cannot resume {}: it was made with {}; leave out --resume to start anew",
                     file.string(), difference);
  };
  require(then.conditions == now.conditions, "other hardware or another input");
  require(then.engine_sha256 == now.engine_sha256, "another build of the engine");
  require(!options.seconds || then.seconds_per_trial == now.seconds_per_trial, "other --seconds");
  require(!options.memory || then.memory_budget_bytes == now.memory_budget_bytes,
          "another --memory");
  require(options.start.empty() || then.start == now.start, "another --start");
  // The defaults' failure ended it, and may have been the machine's.
  std::erase_if(then.trials, [](TuningTrial const& trial) {
    return trial.key.settings.empty() && !trial.is_ok() && trial.status != Status::out_of_memory;
  });
  return then;
}

}  // namespace

Settings start_of(TuneOptions const& options, Case const& key) {
  KnobValues const given = parse_settings(options.start, "--start");
  require_knobs(key.mode, given, "--start");
  Settings start;
  for (auto const& [name, values] : given) {
    if (values.size() > 1) throw InputError("--start {}: expected one value", name);
    start.values[name] = values.front();
  }
  return start;
}

Tuning begin_tuning(TuneOptions const& options, Workbench const& bench, Job const& job,
                    Path const& file) {
  Tuning tuning{.conditions = bench.tuning_conditions(job),
                .system = bench.system().name,
                .started = format_date(std::time(nullptr)),
                .engine_sha256 = job.engine->record().sha256.value_or(""),
                .seconds_per_trial = options.seconds.value_or(1),
                .start = start_of(options, job.key)};
  if (options.memory) tuning.memory_budget_bytes = std::llround(1e9 * *options.memory);
  if (options.resume && std::filesystem::exists(file)) return resumed_tuning(file, tuning, options);
  if (options.resume) note("{}: no tuning to resume; starting one", file.string());
  // They stand until this tuning has an outcome.
  tuning.settings = tuned_settings(bench.system_folder(options.results), tuning.conditions);
  return tuning;
}

void perform_tuning(TuneOptions const& options, TrialBook& book, KnobValues const& values) {
  Tuning& tuning = book.tuning();
  Seconds const budget(options.budget.value_or(
      options.sweep || options.accuracy ? usual_budget_with_sweeps : usual_budget));
  auto const start = Clock::now();
  auto const allow = [&](Seconds time) {
    book.set_deadline(start + std::chrono::duration_cast<Clock::duration>(time));
  };
  Search search(book);
  bool const has_searched = in_time([&] {
    allow(budget);
    search.measure_defaults();
    allow(budget - std::min(search.cost_of_pairs(options.pairs), most_for_pairs * budget));
    Job const& job = book.job();
    auto const knobs = knobs_of(job.key.mode, job.division.cores, values, tuning.defaults);
    search.climb(knobs);
    if (options.sweep) search.sweep(knobs);
  });
  allow(budget);
  bool const has_confirmed = in_time([&] { search.confirm(options.pairs, has_searched); });
  if (tuning.confirmation && tuning.confirmation->is_faster) {
    tuning.settings = tuning.confirmation->settings;
  } else if (tuning.confirmation && has_searched && has_confirmed) {
    tuning.settings = {};
  }
  tuning.finished =
      has_searched && has_confirmed && in_time([&] {
        if (!options.accuracy || !search.best().is_ok()) return;
        std::int64_t const size = long_trial_factor * search.best().key.primaries;
        sweep_accuracy(book, {tuning.settings, size}, options.range_cuts, *options.accuracy / 100);
      });
}

}  // namespace bench
