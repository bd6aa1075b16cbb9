#pragma once

#include "catalog/suite.hpp"
#include "engines/execute.hpp"
#include "results/old_executable.hpp"
#include "runner/progress.hpp"
#include "runner/size_book.hpp"

namespace bench {

struct MeasureSettings {
  Effort effort;
  Seconds timeout{};       ///< For all of a case's processes together.
  bool resize = false;     ///< Ignore a kept size.
  bool is_metered = true;  ///< Read the sensors during the repeats.
};

/// Runs a case: the digest run, the warm-up (which finds the size, unless one is kept), and the
/// repeats. The first process that fails ends the case, and gives it its status.
CaseResult measure(Job const& job, MeasureSettings const& settings, SizeBook& sizes,
                   Progress const& progress);

/// The digest run, and one repeat of this size.
CaseResult measure_once(Job const& job, Work const& repeat, Seconds timeout);

/// The work that takes so long, found without a `SizeBook`. Throws a `Failure`.
Work size_quickly(Job const& job, double seconds, Seconds timeout);

/// Adds `count` pairs of timings of two jobs that differ in their engine. Each goes first in every
/// other pair, so that the machine's drift falls on both alike. A timing does a third of `repeat`.
/// Throws the first `Failure`.
void time_in_pairs(Job const& old_job, Job const& new_job, Work const& repeat, Seconds timeout,
                   int count, Pairs& pairs);

}  // namespace bench
