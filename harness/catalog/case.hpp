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
  std::string navigator{navigator_names[0]};
  std::string precision{precision_names[0]};

  /// The mode, followed by whichever of the other three is not the default.
  std::string variant() const;

  std::string name() const { return problem + "/" + variant(); }

  /// The same case in another mode.
  Case in_mode(std::string_view other) const;
  Case in_double() const { return {problem, mode, engine, navigator}; }
  Case with_solids() const { return {problem, mode, engine, Case().navigator, precision}; }

  bool is_single() const { return precision == precision_names[1]; }

  /// Whether it is in single precision or has the `surfaces` navigator.
  bool is_variation() const { return is_single() || navigator == navigator_names[1]; }

  /// Whether one input always gives it one digest, on one machine with one build. In single
  /// precision a CPU and a GPU differ, and `mixed` shares the work between them as it comes.
  bool has_digest() const { return digest_family(mode) && !(is_single() && mode == "mixed"); }

  bool operator==(Case const&) const = default;
};

struct Selection {
  std::optional<std::string> suite;  ///< Unset: every problem.
  std::vector<std::string> filters;  ///< Globs, on a problem's name or a case's. Empty: all.
  Choices choices{};                 ///< In place of those of the system and its engines.
};

/// A name also matches itself, whatever it holds.
bool matches_name(std::string const& glob, std::string const& name);

/// Whether one of the globs matches the name, or there are none.
bool passes_filters(Words const& globs, std::string const& name);

/// Whether one of the globs matches the case's `PROBLEM`, its `PROBLEM/MODE` or its name, or there
/// are none.
bool matches(std::vector<std::string> const& filters, Case const& candidate);

/// As `matches`, but `PROBLEM/MODE` does not stand for a case with a longer name.
bool matches_by_name(std::vector<std::string> const& filters, Case const& candidate);

/// Applies filters to stored cases. A misspelt one must not pass for a good night.
class FilterCheck {
 public:
  explicit FilterCheck(Words const& filters) : filters_(filters), unused_(filters) {}

  bool takes(Case const& key);

  /// Throws `InputError` if a filter has matched none of the cases.
  void require_all_used() const;

 private:
  Words filters_;
  Words unused_;
};

/// The cases of `shower-sim` that stand for `usual`, which has the usual navigator and precision.
/// Choices give every combination. Left open, they give that case and, outside the quick suite and
/// in `cpu` and `gpu`, each variation alone that the filters match by name.
std::vector<Case> vary(Case const& usual, Choices const& choices, Selection const& selection);

/// Those of a suite's cases that the filters match. Throws `InputError` if there are none, or if a
/// filter matches none: a misspelt filter must not pass for a finished run.
std::vector<Case> select_cases(std::vector<Case> cases, System const& system,
                               Selection const& selection);

}  // namespace bench
