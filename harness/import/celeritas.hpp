#pragma once

#include <vector>

#include "results/summary.hpp"

namespace bench {

struct ImportedRun {
  RunHeader header;  ///< All but its name and date.
  std::vector<CaseResult> cases;
  std::vector<std::string> damage;  ///< What is wrong with each file or case that was passed over.
};

/// What the user knows of the machine, since the suite records little of it. What is empty is taken
/// from the files, as far as they tell.
struct MachineHints {
  std::string name;
  std::string cpu;
  std::string gpu;
  std::optional<int> cores;  ///< Of one instance.
};

/// Reads one machine's folder of the Celeritas regression suite's results: its summaries, and the
/// raw outputs of any case that they lack. Throws `InputError` if there is nothing to read.
ImportedRun read_celeritas_results(Path const& folder, MachineHints const& hints);

}  // namespace bench
