#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace bench {

/// In MeV per primary.
struct Score {
  double mean = 0;
  double sem = 0;
  /// The standard error of the spread between primaries, if there were enough batches to tell.
  std::optional<double> rms_sem{};
};

using ScoresByName = std::map<std::string, Score>;

/// What one program found on one problem. What has no deposit has no entry.
struct Scores {
  std::int64_t primaries = 0;
  Score total_deposit{};
  Score escaped_energy{};
  ScoresByName by_material{};
  ScoresByName by_volume{};
  std::vector<Score> depth_dose{};  ///< In gray per primary.

  /// The standard deviation over primaries.
  double rms(Score const& score) const { return score.sem * std::sqrt(primaries); }
};

/// From an engine's result, or from a stored reference, which has the same keys.
Scores read_scores(JsonNode const& root);

/// Joins independent batches of one size.
Scores pool(std::vector<Scores> const& batches);

}  // namespace bench
