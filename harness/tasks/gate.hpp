#pragma once

#include "tasks/workbench.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// The quick suite, or what the filters match; in `cpu` and `gpu`, unless a filter names more.
std::vector<Case> gate_cases(Workbench& bench, Selection selection);

/// Compares the bench's engine with `base` on those.
void judge_change(GateOptions const& options, Workbench& bench, Engine const& base,
                  Judgement& judgement);

}  // namespace bench
