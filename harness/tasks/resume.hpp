#pragma once

#include <optional>
#include <vector>

#include "results/run_folder.hpp"
#include "support/error.hpp"
#include "tasks/workbench.hpp"

namespace bench {

/// A run that was measured otherwise than its rest would be.
struct CannotResume : InputError {
  using InputError::InputError;
};

/// With `--resume`, the system's newest run; of the given suite, if one is given.
std::optional<Path> run_to_resume(Path const& system_folder, RunOptions const& options);

/// The figures of one run are set against each other, so they must all be measured alike.
/// Throws `CannotResume`, naming the difference, if the jobs would not be.
void require_same_conditions(RunRecord const& record, RunHeader const& now,
                             RunOptions const& options, std::vector<Job> const& jobs);

/// The selected cases that the run still needs. With no selection, those that it has planned.
std::vector<Case> cases_to_run(RunOptions const& options, Workbench& bench,
                               RunRecord const& record);

}  // namespace bench
