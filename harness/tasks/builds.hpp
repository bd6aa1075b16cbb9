#pragma once

#include "launch/source_tree.hpp"
#include "support/error.hpp"
#include "tasks/workbench.hpp"

namespace bench {

/// Makes the main engine at any commit of a repository.
class Builds {
 public:
  Builds(Workbench& bench, BuildOptions const& build, MeasureOptions const& options,
         Words const& modes)
      : bench_(bench),
        recipe_(Recipe::from_options(build.commands, options.catalog.program, modes)),
        tree_(build.source, options.work) {}

  SourceTree const& tree() const { return tree_; }

  /// Makes it the bench's engine, so that the bench has its cases. Call it once.
  void use(std::string const& commit) {
    auto const [program, folder] = build("source", commit);
    bench_.use_program(program, folder);
  }

  /// It serves until the next call. Both throw `BuildFailure`.
  Engine const& other(std::string const& commit) {
    auto const [program, folder] = build("other", commit);
    return *(other_ = bench_.variant(program, folder));
  }

 private:
  /// The program, and the folder that it runs in. Our own engine is one file, so all commits share
  /// a clone and its objects. Any other program may load libraries or scripts from its tree.
  std::pair<Path, Path> build(std::string const& clone, std::string const& commit) const {
    note("building {:.12} {}", commit, tree_.subject(commit));
    if (bench_.main_engine().adapter == Adapter::shower_sim)
      return {tree_.build(commit, recipe_), "."};
    Path const folder = tree_.build_in(clone, commit, recipe_);
    return {folder / recipe_.program, folder};
  }

  Workbench& bench_;
  Recipe recipe_;
  SourceTree tree_;
  std::unique_ptr<Engine> other_;
};

}  // namespace bench
