#pragma once

#include <map>

#include "results/case_result.hpp"

namespace bench {

/// What earlier executables gave for a run's input, where that had changed. By the case's name.
/// The last one that was good in physics need not be the last that was good in memory.
struct References {
  std::map<std::string, CaseResult> physics;
  std::map<std::string, CaseResult> memory;

  std::ptrdiff_t size() const { return std::ssize(physics) + std::ssize(memory); }
};

/// A damaged file is passed over, and named in `damage`.
References load_references(Path const& run_folder, std::vector<std::string>& damage);

/// `aspect` is "physics" or "memory".
void add_reference(Path const& run_folder, std::string const& aspect, CaseResult const& result);

}  // namespace bench
