#pragma once

#include <vector>

#include "catalog/problem.hpp"

namespace bench {

/// A problem on which the engine is compared with Geant4.
struct Trial {
  Problem problem;
  double energy;  ///< Of a primary, in MeV. For a spectrum it is 0 until Geant4's mean is known.
  std::int64_t seed;
  Words profiles;  ///< Each is a glob on the names of volumes.
  std::int64_t engine_primaries;
  std::int64_t geant4_primaries;
};

/// Those of the folder's `.json` files whose names match a filter, or all if there is none. Throws
/// `InputError` if a filter matches nothing.
std::vector<Trial> load_trials(Path const& folder, Words const& filters);

}  // namespace bench
