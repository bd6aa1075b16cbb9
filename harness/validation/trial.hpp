#pragma once

#include <vector>

#include "catalog/problem.hpp"

namespace bench {

/// A problem on which the engine is compared with Geant4, with one beam and in one physics list.
/// Its name is that of its file, then `-BEAM` if that has several, and `+precise` in that list.
struct Trial {
  Problem problem;
  double energy;  ///< Of a primary, in MeV. For a spectrum it is 0 until Geant4's mean is known.
  std::int64_t seed;
  Words profiles;  ///< Each is a glob on the names of volumes.
  std::int64_t engine_primaries;
  std::int64_t geant4_primaries;
  std::optional<double> tolerance{};  ///< In place of the usual one.
};

/// Those in the folder's `.json` files whose name, or whose file's, matches a filter, or all if
/// there is none. `list` may be empty, for both. Throws `InputError` if a filter matches nothing.
std::vector<Trial> load_trials(Path const& folder, Words const& filters,
                               std::string const& list = "");

}  // namespace bench
