#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/case_result.hpp"

namespace bench {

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

}  // namespace bench
