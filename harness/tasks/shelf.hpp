#pragma once

#include <set>

#include "results/history.hpp"

namespace bench {

/// Copies of a system's past executables, each in a folder named for its SHA-256.
class Shelf {
 public:
  Shelf(Path const& work_folder, System const& system)
      : folder_(work_folder / "engines" / system.name) {}

  /// Returns the copy.
  Path keep(Path const& program) const;

  std::optional<Path> find(std::optional<std::string> const& sha256) const;
  /// The first of these that is here.
  std::optional<Path> find_first(Words const& hashes) const;

  /// A file that says, until the next `prune`, that a run's suspects are still to be confirmed.
  Path mark(Path const& run_folder) const { return folder_ / (run_folder.filename() += ".open"); }

  /// Removes the executables of a history's earlier runs, but for those that are `wanted`. Those of
  /// another folder of results stay.
  void prune(History const& history, std::set<std::string> const& wanted) const;

 private:
  Path folder_;
};

bool is_script(Path const& program);

/// Whether a program loads a library from this folder, so that a copy would not stay as it is.
bool loads_from(Path const& program, Path const& folder);

}  // namespace bench
