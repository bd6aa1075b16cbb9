#pragma once

#include "engines/execute.hpp"
#include "results/scaling.hpp"

namespace bench {

struct ScaleSettings {
  Effort effort;    ///< Its seconds are those of one worker's share, with the most workers.
  Seconds timeout;  ///< Of one process.
  Words launcher;   ///< `mpirun` or `srun` with its options, less the number of ranks.
};

/// Sizes and measures the series of a scaling, whose points have only their workers so far. A
/// repeat goes through every point, so that the machine's drift falls on all alike. The first
/// process that fails ends it all, unless MPI is not available: that costs only the ranks.
/// `changed` is called after each process.
void measure_scaling(Job const& job, ScaleSettings const& settings, Scaling& scaling,
                     std::function<void()> const& changed);

}  // namespace bench
