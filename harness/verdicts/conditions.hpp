#pragma once

#include <string>

#include "verdicts/verdict.hpp"

namespace bench {

/// What must be the same for two measurements of a case's time or memory to compare.
struct Conditions {
  Conditions(CaseSummary const& row, RunHeader const& header);

  /// Names the difference from `earlier`, which there must be.
  Verdict difference_from(Conditions const& earlier) const;

  bool operator==(Conditions const&) const = default;

  std::string input;
  double seconds_per_repeat;
  std::string hardware;
  std::int64_t threads;
  std::int64_t instances;
  Settings settings;
};

inline Verdict input_changed() {
  return {"input-changed", false, "the problem's input or its geometry is another"};
}

}  // namespace bench
