#pragma once

#include "engines/execute.hpp"
#include "runner/callgrind.hpp"

namespace bench {

struct InstructionCount {
  InstructionProfile profile;         ///< For each primary.
  std::optional<std::string> digest;  ///< Of the work that was counted.
};

bool has_valgrind();

/// Valgrind sees neither a card nor Geant4's threads in good time.
inline bool can_be_counted(Case const& key) { return key.mode == cpu_mode; }

/// Runs a job under Callgrind, on one thread, and leaves its set-up out where the adapter allows.
/// Throws a `Failure` that says why there is no count.
InstructionCount count_instructions(Job job, Seconds timeout);

}  // namespace bench
