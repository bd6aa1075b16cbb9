#pragma once

#include "runner/size_book.hpp"
#include "tasks/workbench.hpp"

namespace bench {

struct FinishedRun {
  Path folder;
  Summary summary;
  bool was_interrupted = false;
};

/// Measures and stores the cases that the options select. The caller has waited for its turn.
FinishedRun perform_run(RunOptions const& options, Workbench& bench);

struct PlannedRun {
  std::vector<Job> jobs;
  SizeBook sizes;
  std::string work;  ///< In words.
};

/// What `perform_run` would do.
PlannedRun plan_run(RunOptions const& options, Workbench& bench);

}  // namespace bench
