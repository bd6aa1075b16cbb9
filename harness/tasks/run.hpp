#pragma once

#include "results/run_folder.hpp"
#include "runner/size_book.hpp"
#include "support/error.hpp"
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

/// A run that was measured otherwise than its rest would be.
struct CannotResume : InputError {
  using InputError::InputError;
};

/// With `--resume`, the system's newest run; of the given suite, if one is given.
std::optional<Path> run_to_resume(Path const& system_folder, RunOptions const& options);

}  // namespace bench
