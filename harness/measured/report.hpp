#pragma once

#include "measured/check.hpp"
#include "measured/sampler.hpp"

namespace bench::measured {

struct Report {
  Case key;  ///< Of the engine's side, with no problem.
  PhysicsList list;
  double fraction;
  CrossSectionScale scale;
  std::optional<JsonNode> build;  ///< The engine's.
  std::vector<Check> checks{};
  bool has_met_bad_input = false;

  long count(Verdict verdict) const { return std::ranges::count(checks, verdict, &Check::verdict); }

  /// Whether something was compared, and nothing missed or failed.
  bool passes() const;
};

std::string name_of(Verdict verdict);

Json report_as_json(Report const& report);
std::string report_as_text(Report const& report);
std::string report_as_markdown(Report const& report);

}  // namespace bench::measured
