#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/problem.hpp"
#include "catalog/system.hpp"

namespace bench {

/// One way of running one problem.
struct Case {
  std::string problem;
  std::string mode;
  std::string engine = "shower-sim";
  std::string navigator = "solids";
  std::string precision = "double";

  /// `PROBLEM/MODE`, followed by whichever of the other three is not the default.
  std::string name() const;

  /// The same case in another mode.
  Case in_mode(std::string_view other) const;

  bool operator==(Case const&) const = default;
};

struct Selection {
  std::optional<std::string> suite;  ///< Unset: every problem.
  std::vector<std::string> filters;  ///< Globs, on a problem's name or a case's. Empty: all.
};

/// The cases that the problems make on a system. Throws `InputError` if there are none, or if a
/// filter matches none: a misspelt filter must not pass for a finished run.
std::vector<Case> select_cases(std::vector<Problem> const& problems, System const& system,
                               Selection const& selection);

/// Throws `InputError` if the case's problem is not among them.
Problem const& problem_of(Case const& wanted, std::vector<Problem> const& problems);

}  // namespace bench
