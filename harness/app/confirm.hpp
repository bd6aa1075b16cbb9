#pragma once

#include "app/workbench.hpp"
#include "verdicts/judge.hpp"

namespace bench {

/// Copies of a system's past executables, each in a folder named for its SHA-256.
class Shelf {
 public:
  Shelf(Path const& work_folder, System const& system)
      : folder_(work_folder / "engines" / system.name) {}

  /// Returns the copy.
  Path keep(Path const& program) const;

  /// The executable that an engine had in a run, if it is here.
  std::optional<Path> find(RunHeader const& run, std::string const& engine) const;

  /// A file that says, until the next `prune`, that a run's suspects are still to be confirmed.
  Path mark(Path const& run_folder) const { return folder_ / (run_folder.filename() += ".open"); }

  /// Removes all but the executables of the newest run, and of the baselines that it is set
  /// against.
  void prune(History const& history, Judge const& judge, std::string const& engine) const;

 private:
  Path folder_;
};

/// Times the newest run's suspects against `previous` or, without it, against the shelf's
/// fastest executable of each baseline, and stores the pairs with the run. `judge` is the
/// history's `replay`. The caller has waited for its turn.
void confirm_suspects(Workbench& bench, History const& history, Judge const& judge,
                      Shelf const& shelf, std::optional<Path> const& previous, Seconds timeout);

}  // namespace bench
