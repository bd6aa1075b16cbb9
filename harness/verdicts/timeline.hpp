#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/history.hpp"
#include "verdicts/verdict.hpp"

namespace bench {

/// Nights are given by their index in the history.
struct Change {
  std::size_t night;
  std::size_t previous;
  std::string kind;  ///< time, physics, work, input or hardware.
  std::optional<Ratio> ratio{};
};

/// One case through a system's history.
struct Timeline {
  Case key;
  std::vector<std::optional<double>> primaries_per_s{};  ///< On each night.
  std::vector<std::optional<double>> sem{};              ///< Of those.
  std::vector<std::optional<double>> instructions{};     ///< For each primary.
  std::vector<std::size_t> failed{};
  std::vector<Change> changes{};
  std::optional<std::string> primary{};  ///< As its newest summary has it.
  /// Each hash of its input, with the night from which it held.
  std::vector<std::pair<std::size_t, std::string>> inputs{};
};

std::vector<Timeline> make_timelines(History const& history);

/// One system's part of what `history --json` prints.
Json describe_history(History const& history, std::vector<Timeline> const& timelines);

}  // namespace bench
