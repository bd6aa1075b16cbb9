#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/problem.hpp"
#include "catalog/system.hpp"

namespace bench {

/// The navigator and the precision of an engine that has no such thing.
inline constexpr char not_applicable[] = "none";

/// One way of running one problem.
struct Case {
  std::string problem;
  std::string mode;
  std::string engine = "shower-sim";
  std::string navigator = "solids";
  std::string precision = "double";

  /// The mode, followed by whichever of the other three is not the default.
  std::string variant() const;

  std::string name() const { return problem + "/" + variant(); }

  /// The same case in another mode.
  Case in_mode(std::string_view other) const;

  bool operator==(Case const&) const = default;
};

struct Selection {
  std::optional<std::string> suite;  ///< Unset: every problem.
  std::vector<std::string> filters;  ///< Globs, on a problem's name or a case's. Empty: all.
};

/// A name also matches itself, whatever it holds.
bool matches_name(std::string const& glob, std::string const& name);

/// Whether one of the globs matches the case's `PROBLEM`, its `PROBLEM/MODE` or its name, or there
/// are none.
bool matches(std::vector<std::string> const& filters, Case const& candidate);

/// Those of a suite's cases that the filters match. Throws `InputError` if there are none, or if a
/// filter matches none: a misspelt filter must not pass for a finished run.
std::vector<Case> select_cases(std::vector<Case> cases, System const& system,
                               Selection const& selection);

}  // namespace bench
