#pragma once

#include "tasks/workbench.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// It has only its case if the ends of the range do not differ.
struct Culprits {
  Case key;
  std::optional<std::string> aspect{};
  std::optional<std::string> description{};
  std::optional<Ratio> ratio{};
  Words commits{};   ///< Several, if some could not be tried.
  Words subjects{};  ///< One for each.
};

Job job_to_bisect(BisectOptions const& options, Workbench& bench);

/// Builds commits of the range for `modes`, until it has the first bad one.
Culprits find_culprits(BisectOptions const& options, Workbench& bench, Words const& modes);

}  // namespace bench
