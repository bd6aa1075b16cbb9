#pragma once

#include <string>

#include "catalog/system.hpp"

/// A system with modules or with Slurm does its work in a job script, which sets the environment up
/// and then runs this program again with the same arguments.
namespace bench {

/// Whether a job script started this process.
bool is_launched();

struct Launch {
  System const& system;
  Launcher launcher;
  Words command;  ///< This program's path and arguments.
  int nodes = 1;  ///< Of a Slurm job. The command runs on the first.

  /// False where this process can do the work itself.
  bool is_needed() const;

  std::string script() const;

  /// Runs the script to its end, passes on what it prints, and returns its exit code. Its files are
  /// in `work_folder` meanwhile. Throws `InputError` if Slurm refuses the job.
  int run(Path const& work_folder) const;
};

/// The system's, or `local` within an allocation, which needs no second job.
Launcher usual_launcher(System const& system);

}  // namespace bench
