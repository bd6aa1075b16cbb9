#pragma once

#include "tasks/workbench.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// The quick suite, or what the filters match; in `cpu` and `gpu`, unless a filter names more.
std::vector<Case> gate_cases(Workbench& bench, Selection selection);

struct JudgedChange {
  std::string base;  ///< The commit from which `head` branched off.
  std::string head;
  Judgement judgement;
};

/// Builds both ends of the range for `modes`, and compares them on those cases.
JudgedChange judge_change(GateOptions const& options, Workbench& bench, Words const& modes);

}  // namespace bench
