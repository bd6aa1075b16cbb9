#pragma once

#include "runner/instructions.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Sets the instructions of other engines against those of one job, which are counted only once.
class WorkTrials {
 public:
  WorkTrials(Job base, Seconds timeout) : base_(std::move(base)), timeout_(timeout) {}

  /// The logarithm of new over old. Throws a `Failure` if there is no count.
  Measured measure(Job const& job);

  /// It names the functions that grew. Without a count it is `not-measured`, and says why.
  Verdict judge(Job const& job);

 private:
  InstructionCount count(Job job, int trial) const;

  Job base_;
  Seconds timeout_;
  std::vector<InstructionCount> base_counts_;  ///< By trial.
  InstructionProfile first_;                   ///< Of the job that was measured last.
};

}  // namespace bench
