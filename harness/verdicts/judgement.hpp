#pragma once

#include "verdicts/judge.hpp"

namespace bench {

/// A judge that has seen all of the history's nights but the last, and the acceptances up to that.
Judge replay(History const& history);

/// The history's last night, against those before it.
Judgement judge_newest(History const& history);

/// Adds a fault if the run started more than that many hours ago. An imported run has no age.
void require_fresh(Judgement& judgement, double max_hours);

}  // namespace bench
