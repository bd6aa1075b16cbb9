#pragma once

#include <span>

#include "results/history.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Wherever one digest is promised, every system must have it. Each case is judged by the newest
/// commit that another system has also run, and is `systems-differ` unless most have its digest.
/// There is a judgement for each history.
void require_same_bits(std::span<History const> histories, std::span<Judgement> judgements);

}  // namespace bench
