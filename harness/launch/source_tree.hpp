#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace bench {

/// How to make the engine in a source tree.
struct Recipe {
  std::vector<Words> commands;
  Path program;  ///< Relative to the tree.

  /// From `--build` and `--program`. With no commands, CMake builds `shower-sim` in a folder of its
  /// own, and without CUDA unless a GPU is wanted.
  static Recipe from_options(std::vector<std::string> const& lines, std::string const& program,
                             Words const& modes);

  /// Returns the program. Throws `BuildFailure`.
  Path build(Path const& tree) const;
};

struct BuildFailure : std::runtime_error {
  BuildFailure(std::string const& message, std::string text)
      : std::runtime_error(message), log(std::move(text)) {}

  std::string log;  ///< Its end.
};

/// Scratch clones of a git repository. The user's own checkout is never touched.
class SourceTree {
 public:
  /// Waits for any other process that is using the clones. Throws `InputError` if there is no
  /// repository.
  SourceTree(Path const& repository, Path const& work_folder);

  /// GOOD, and then the first parents up to BAD, for `GOOD..BAD`. Throws `InputError`.
  std::vector<std::string> commits(std::string const& range) const;

  /// The commit from which HEAD branched off BASE, and HEAD, for `BASE..HEAD`. Throws `InputError`.
  std::pair<std::string, std::string> branch(std::string const& range) const;

  std::string subject(std::string const& commit) const;

  /// The values of a trailer in the commits after `base`, up to `head`.
  Words trailers(std::string const& key, std::string const& base, std::string const& head) const;

  /// Builds a commit, and returns a copy of its program that later builds leave alone.
  Path build(std::string const& commit, Recipe const& recipe) const;

  /// For a program that needs the files around it. Returns the clone of that name, in which the
  /// commit is built.
  Path build_in(std::string const& clone, std::string const& commit, Recipe const& recipe) const;

 private:
  std::pair<std::string, std::string> ends_of(std::string const& range, char const* form) const;

  Path repository_;
  Path folder_;
  Descriptor lock_;
  mutable std::set<std::string> cloned_;
};

}  // namespace bench
