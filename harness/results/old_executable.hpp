#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/case_result.hpp"

/// What earlier executables have added to a run.
namespace bench {

inline constexpr char references_folder[] = "old-executable";

/// Seconds per primary of two executables that ran in turn.
struct Pairs {
  std::vector<double> old_seconds;
  std::vector<double> new_seconds;
};

/// A suspect case of a run, timed again against an earlier executable.
struct Confirmation {
  Case key;
  std::optional<std::string> old_sha256;
  Pairs pairs;
};

/// By the case's name.
using Confirmations = std::map<std::string, Confirmation>;

/// Empty if the run has none.
Confirmations load_confirmations(Path const& run_folder);

/// A case's first confirmation stands, so that a verdict cannot be tried for again.
void add_confirmation(Path const& run_folder, Confirmation const& confirmation);

/// What earlier executables gave for a run's input, where that had changed. By the case's name.
/// The last one that was good in physics need not be the last that was good in memory.
struct References {
  std::map<std::string, CaseResult> physics;
  std::map<std::string, CaseResult> memory;

  std::ptrdiff_t size() const { return std::ssize(physics) + std::ssize(memory); }
};

/// A damaged file is passed over, and named in `damage`.
References load_references(Path const& run_folder, std::vector<std::string>& damage);

/// `aspect` is "physics" or "memory".
void add_reference(Path const& run_folder, std::string const& aspect, CaseResult const& result);

}  // namespace bench
