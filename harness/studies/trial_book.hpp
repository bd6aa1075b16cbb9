#pragma once

#include "engines/execute.hpp"
#include "results/tuning.hpp"

namespace bench {

/// The time budget does not allow the next trial.
struct OutOfTime {};

/// Runs a tuning's trials, and stores each as it ends. One that is stored is not run again, so a
/// search that goes by its trials alone is resumed by starting it over.
class TrialBook {
 public:
  /// `timeout` is the most that any one trial may take.
  TrialBook(Job job, Tuning& tuning, Path file, Seconds timeout)
      : job_(std::move(job)), tuning_(tuning), file_(std::move(file)), timeout_(timeout) {}

  Job const& job() const { return job_; }
  Tuning& tuning() const { return tuning_; }

  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

  /// A process that outlasts `patience` is stopped. Throws `OutOfTime` if the deadline comes first.
  TuningTrial measure(TrialKey const& key, std::string const& stage, Seconds patience = no_timeout);

  /// The wall time of a stage's trials.
  double seconds_of(std::string const& stage) const;

  void save() const { write_atomically(file_, tuning_file_text(tuning_)); }

 private:
  void run(TuningTrial& trial, Seconds patience);
  void read(TuningTrial& trial, Success const& success);
  void check(TuningTrial& trial) const;

  /// From the trials so far: a card's memory is linear in the queues' capacity.
  std::optional<double> expected_device_bytes(TrialKey const& key) const;

  Job job_;
  Tuning& tuning_;
  Path file_;
  Seconds timeout_;
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace bench
