#pragma once

#include "launch/source_tree.hpp"
#include "tasks/workbench.hpp"

namespace bench {

/// Makes the main engine at any commit of a repository.
class Builds {
 public:
  Builds(Workbench& bench, BuildOptions const& build, MeasureOptions const& options,
         Words const& modes);

  SourceTree const& tree() const { return tree_; }

  /// Makes it the bench's engine, so that the bench has its cases. Call it once.
  void use(std::string const& commit);

  /// It serves until the next call. Both throw `BuildFailure`.
  Engine const& other(std::string const& commit);

 private:
  /// The program, and the folder that it runs in.
  std::pair<Path, Path> build(std::string const& clone, std::string const& commit) const;

  Workbench& bench_;
  Recipe recipe_;
  SourceTree tree_;
  std::unique_ptr<Engine> other_;
};

}  // namespace bench
