#pragma once

#include "app/workbench.hpp"

namespace bench {

struct FinishedRun {
  Path folder;
  Summary summary;
  bool was_interrupted = false;
};

/// Measures and stores the cases that the options select. The caller has waited for its turn.
FinishedRun perform_run(RunOptions const& options, Workbench& bench);

/// Prints what `perform_run` would do, and the job script if there is one.
void print_dry_run(RunOptions const& options, Workbench& bench);

}  // namespace bench
