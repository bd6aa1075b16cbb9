#pragma once

#include <cstdint>

#include "engines/engine.hpp"

namespace bench {

/// Work as the engine's input has it: events from a gun, or passes over a file of events.
struct Workload {
  std::int64_t batches = 0;    ///< The gun's events, or the passes.
  std::int64_t per_batch = 0;  ///< Primaries.

  std::int64_t primaries() const { return batches * per_batch; }
};

/// The least that keeps every thread busy. Geant4 gives an event to one thread.
Workload least_workload(Job const& job);

/// The work, rounded up to a multiple of the least. A digest run is the same in every mode of a
/// family and on every system, so it takes no account of the threads.
Workload workload_of(Job const& job, Work const& work);

}  // namespace bench
