#pragma once

#include "engines/engine.hpp"

namespace bench {

/// Work as the engine's input has it: events from a gun, or passes over a file of events.
struct Workload {
  std::int64_t batches = 0;    ///< The gun's events, or the passes.
  std::int64_t per_batch = 0;  ///< Primaries.

  std::int64_t primaries() const { return batches * per_batch; }
};

/// The program that runs the Geant4 modes. It lies beside `shower-sim`, where Geant4 was found.
inline constexpr char geant4_program_name[] = "shower-g4";

inline Path geant4_program_beside(Path const& engine) {
  return engine.parent_path() / geant4_program_name;
}

}  // namespace bench
