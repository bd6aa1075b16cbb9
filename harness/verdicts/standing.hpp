#pragma once

#include <map>

#include "verdicts/verdict.hpp"

namespace bench {

/// The bad verdicts of a run, as they were when it was made. Verdicts are worked out from the
/// results each time; this serves only where results that they came from have since been lost.
struct Standing {
  /// How many runs, pairs and references its history held.
  std::int64_t evidence = 0;
  std::int64_t cases = 0;
  std::int64_t acceptances = 0;
  std::map<std::string, CaseVerdict> bad{};  ///< By the case's name.
};

/// None if the run has no such file. Throws `InputError` if it is damaged.
std::optional<Standing> load_standing(Path const& run_folder);

void save_standing(Path const& run_folder, Standing const& standing);

}  // namespace bench
