#pragma once

#include "results/history.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// The second of two nights against the first, and against nothing else.
Judgement judge_pair(History const& history);

/// The rows whose own files verdicts read, or may read after further nights or once an acceptance
/// is withdrawn.
std::set<CaseSummary const*> rows_in_use(History const& history);

struct JudgedSystems {
  std::vector<History> histories;
  std::vector<Judgement> judgements;  ///< One for each.
};

/// Judges the systems in `folders`. The others in `results` are witnesses of digests, and those of
/// them that are bad are named in a warning.
JudgedSystems judge_systems(std::vector<Path> const& folders, Path const& results, double max_age);

}  // namespace bench
