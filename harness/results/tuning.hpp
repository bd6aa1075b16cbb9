#pragma once

#include "results/summary.hpp"

/// What `showerbench tune` stores of one case: each trial, and what follows from them.
namespace bench {

/// What one process is asked to do. Trials with equal keys are one trial.
struct TrialKey {
  Settings settings;
  std::int64_t primaries = 0;
  std::optional<std::int64_t> pair{};  ///< Its number, in the confirmation.
  // In the sweep of accuracy, which always gives the precision.
  std::optional<std::string> precision{};
  std::optional<double> range_cut{};

  bool operator==(TrialKey const&) const = default;
};

struct TuningTrial {
  TrialKey key;
  std::string stage;
  /// `timeout` is stopped as too slow to win. `out_of_memory` includes over the budget.
  Status status = Status::ok;
  std::optional<std::string> message{};
  double wall_seconds = 0;
  std::optional<double> transport_seconds{};
  std::optional<double> primaries_per_s{};
  std::optional<std::int64_t> host_peak_bytes{};
  std::optional<std::int64_t> device_peak_bytes{};
  std::optional<std::string> digest{};
  std::map<std::string, Estimate> deposits{};  ///< By material, in the sweep of accuracy.

  bool is_ok() const { return status == Status::ok; }

  /// 0 unless it is ok.
  double rate() const { return is_ok() ? primaries_per_s.value_or(0) : 0; }
};

/// The outcome of the search or of the full sweep.
struct TuningStage {
  Settings settings;
  std::optional<double> primaries_per_s;
  double seconds = 0;  ///< That its trials took.
  bool finished = false;
};

struct TuningConfirmation {
  Settings settings;
  int pairs = 0;
  double speedup = 1;  ///< Over the defaults.
  double margin = 0;   ///< Of its logarithm, at 95%.
  bool is_faster = false;
};

struct AccuracyPoint {
  TuningTrial trial;
  std::optional<std::string> material{};  ///< That with the largest bound.
  std::optional<double> error{};          ///< Its deposit's relative change.
  std::optional<double> bound{};          ///< The error's size, and two standard errors.
  bool is_within = false;
};

struct Accuracy {
  double max_error = 0;
  std::vector<AccuracyPoint> points{};  ///< The reference first.
  std::optional<std::size_t> fastest{};
};

/// A tuning holds while these stay the same.
struct TuningConditions {
  Case key;
  std::string hardware;
  std::string input_sha256;
  std::int64_t cores = 1;
  std::int64_t instances = 1;
  std::optional<std::string> bare_input_sha256{};  ///< See `GeometryLookup`. It is not stored.

  bool operator==(TuningConditions const& other) const {
    return key == other.key && hardware == other.hardware && cores == other.cores &&
           instances == other.instances &&
           (input_sha256 == other.input_sha256 || input_sha256 == other.bare_input_sha256 ||
            bare_input_sha256 == other.input_sha256);
  }
};

struct Tuning {
  TuningConditions conditions;
  std::string system{};
  std::string started{};
  std::string engine_sha256{};
  double seconds_per_trial = 0;
  std::optional<std::int64_t> memory_budget_bytes{};
  Settings start{};
  Settings defaults{};  ///< As the engine reported them.
  std::vector<TuningTrial> trials{};
  Settings settings{};  ///< What `run` uses.

  // These follow from the trials, and are not read back.
  std::optional<std::int64_t> primaries{};  ///< The size at which the search ended.
  std::optional<TuningStage> search{};
  std::optional<TuningStage> sweep{};
  std::optional<TuningConfirmation> confirmation{};
  std::optional<Accuracy> accuracy{};
  bool finished = false;
};

/// Such as `FOLDER/tuning/PROBLEM/MODE.json`, for a `kind` of study.
Path study_file(Path const& system_folder, std::string const& kind, Case const& key);

Tuning load_tuning(Path const& file);
std::string tuning_file_text(Tuning const& tuning);

/// The settings that are stored for these conditions. A file that is damaged, or that was made
/// under others, is named on standard error and gives none.
Settings tuned_settings(Path const& system_folder, TuningConditions const& conditions);

}  // namespace bench
