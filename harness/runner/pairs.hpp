#pragma once

#include "engines/execute.hpp"
#include "results/confirmations.hpp"

namespace bench {

/// Adds `count` pairs of timings of two jobs that differ in their engine. Each goes first in every
/// other pair, so that the machine's drift falls on both alike. A timing does a third of `repeat`.
/// Throws the first `Failure`.
void time_in_pairs(Job const& old_job, Job const& new_job, Work const& repeat, Seconds timeout,
                   int count, Pairs& pairs);

/// Throws the `Failure`, if it is one.
Success require_success(Outcome outcome);

}  // namespace bench
