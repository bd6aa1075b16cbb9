#pragma once

#include "engines/engine.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

struct ComparisonSettings {
  double seconds;  ///< Of a run for tallies and memory. A timing takes a third.
  Seconds timeout;
  bool counts_instructions;
  std::size_t cases;  ///< That are judged together.
};

/// Judges a case at a change's head against its base. That is null if it lacks the case.
CaseVerdict compare_ends(Job const* base, Job const& head, ComparisonSettings const& settings);

}  // namespace bench
