#pragma once

#include "results/history.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Each case by its own newest result, and all that stands against it.
Judgement judge_history(History const& history);

/// The second of two nights against the first, and against nothing else.
Judgement judge_pair(History const& history);

/// What started more than that many hours ago is stale: the newest run, or else each case's own
/// newest result. An imported run has no age.
void require_fresh(Judgement& judgement, double max_hours);

}  // namespace bench
