#pragma once

#include <string_view>
#include <vector>

#include "results/history.hpp"
#include "verdicts/statistics.hpp"

/// The statistics of verdicts on time. All values are logarithms of the time per primary.
namespace bench {

/// A smaller change is never reported.
inline constexpr double least_change = 0.0198;  // log(1.02)

inline constexpr std::size_t max_history = 14;
inline constexpr int confirming_pairs = 20;

/// A case's value on one night, from its repeats.
Measured nightly_time(CaseSummary const& row, RunHeader const& header);

/// The variance of a night's single repeats; 0 if there is only one.
double repeat_variance(CaseSummary const& row);

/// The new executable less the old.
Measured paired_change(Pairs const& pairs);

/// Whether pairs show a slowdown, when `suspects` cases have been tried.
bool confirms_slowdown(Measured const& change, std::size_t suspects);

struct TimingEvidence {
  Measured tonight;
  std::vector<Measured> history;  ///< Earlier good nights, the oldest first; one or more.
  Pairs const* pairs = nullptr;
  std::string_view mode{};
  double repeat_variance = 0;  ///< Of single repeats, tonight and on the last good night.
};

enum class Pace {
  unchanged,
  inconclusive,
  faster,
  cleared,
  machine_slower,
  slower_unconfirmed,
  slower
};

struct TimingFinding {
  Pace kind = Pace::unchanged;
  Measured change;
  bool is_suspect = false;  ///< Worth confirming with pairs.
  double margin = 0;        ///< For the machine's drift, where `change` has no error for it.
};

/// Whether a finding shows that a slowdown by `shift` is gone, with this chance of being wrong.
bool shows_mend(TimingFinding const& finding, double shift, double alpha);

/// Judges a night's cases together, so that their number brings no more false alarms.
std::vector<TimingFinding> judge_timings(std::vector<TimingEvidence> const& cases);

}  // namespace bench
