#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/agreement.hpp"
#include "validation/simulate.hpp"

namespace bench {

enum class Agreement { agrees, disagrees, failed, skipped };

/// What became of one trial.
struct Finding {
  Trial const* trial;
  Agreement status = Agreement::skipped;
  std::optional<std::string> message{};  ///< Why nothing was compared.
  std::optional<std::int64_t> engine_primaries{};
  std::optional<std::int64_t> geant4_primaries{};
  std::optional<std::string> geant4{};  ///< Its version.
  bool is_from_store = false;
  std::vector<Comparison> comparisons{};

  /// Its status, and whether it is imprecise.
  std::string verdict() const;
};

struct Validation {
  Case key;  ///< Of the engine's side, with no problem.
  double fraction;
  CrossSectionScale scale;
  std::optional<JsonNode> build;  ///< The engine's.
  std::vector<Finding> findings{};

  long count(Agreement status) const {
    return std::ranges::count(findings, status, &Finding::status);
  }

  /// Whether something was compared, and nothing disagreed or failed.
  bool passes() const;
};

Json comparison_as_json(Comparison const& each);

/// With its error, in percent of Geant4's figure.
std::string difference_text(Comparison const& each);
std::string disagreement_text(Comparison const& each);

Json validation_as_json(Validation const& validation);
std::string validation_as_text(Validation const& validation);
std::string validation_as_markdown(Validation const& validation);

}  // namespace bench
