#pragma once

#include <map>

#include "results/case_result.hpp"

namespace bench {

/// What an earlier executable gave for a run's input, where that had changed. By the case's name.
using References = std::map<std::string, CaseResult>;

/// A damaged file is passed over, and named in `damage`.
References load_references(Path const& run_folder, std::vector<std::string>& damage);

void add_reference(Path const& run_folder, CaseResult const& result);

}  // namespace bench
