#pragma once

#include <map>
#include <string>

#include "engines/engine.hpp"
#include "validation/scores.hpp"

namespace bench {

using CrossSectionScale = std::map<std::string, double>;  ///< Factors, by process.

/// One side of a comparison.
struct Simulation {
  Job job;  ///< Its `division.cores` are the threads.
  std::int64_t seed;
  std::int64_t full_primaries;
  double fraction;  ///< Of those, to run.
  CrossSectionScale scale{};

  /// At least these are run.
  std::int64_t primaries() const;
};

struct SimulationFailure : std::runtime_error {
  SimulationFailure(std::string const& message, bool refused, bool declined = false)
      : std::runtime_error(message), is_refusal(refused), is_unsupported(declined) {}

  bool is_refusal;      ///< The program called its input bad.
  bool is_unsupported;  ///< Its navigator or its precision does not take the problem.
};

/// Runs it in batches of different seeds, whose scatter shows how well a spread is known. The
/// scores do not depend on the threads. Throws `SimulationFailure`.
Scores simulate(Simulation const& simulation, Seconds timeout);

/// Runs it as one process, and returns the whole result. Throws `SimulationFailure`.
JsonNode simulate_whole(Simulation const& simulation, Seconds timeout);

}  // namespace bench
