#include "tasks/builds.hpp"

#include "support/error.hpp"

namespace bench {

Builds::Builds(Workbench& bench, BuildOptions const& build, MeasureOptions const& options,
               Words const& modes)
    : bench_(bench),
      recipe_(Recipe::from_options(build.commands, options.catalog.program, modes)),
      tree_(build.source, options.work) {}

/// Our own engine is one file, so all commits share a clone and its objects. Any other program may
/// load libraries or scripts from its tree.
std::pair<Path, Path> Builds::build(std::string const& clone, std::string const& commit) const {
  note("building {:.12} {}", commit, tree_.subject(commit));
  if (bench_.main_engine().adapter == Adapter::shower_sim)
    return {tree_.build(commit, recipe_), "."};
  Path const folder = tree_.build_in(clone, commit, recipe_);
  return {folder / recipe_.program, folder};
}

void Builds::use(std::string const& commit) {
  auto const [program, folder] = build("source", commit);
  bench_.use_program(program, folder);
}

Engine const& Builds::other(std::string const& commit) {
  auto const [program, folder] = build("other", commit);
  return *(other_ = bench_.variant(program, folder));
}

}  // namespace bench
