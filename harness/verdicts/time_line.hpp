#pragma once

#include <deque>

#include "results/history.hpp"
#include "verdicts/conditions.hpp"
#include "verdicts/timing.hpp"

namespace bench {

/// One case's times through a history. `before` is always the verdict of the night before.
class TimeLine {
 public:
  /// None if there is nothing to set tonight against.
  std::optional<TimingEvidence> evidence(Sighting tonight, Conditions const& conditions,
                                         Verdict const& before) const;

  /// `finding` is from that evidence. Without any, the verdict is `otherwise`.
  Verdict judge(Sighting tonight, Conditions const& conditions, Verdict const& before,
                std::optional<TimingFinding> const& finding, Verdict const& otherwise) const;

  /// Whether only pairs can judge tonight, or clear it.
  bool needs_pairs(Sighting tonight, Conditions const& conditions, Verdict const& before) const;

  /// Those to time it against, the fastest first, so that small slowdowns cannot add up unseen.
  Words good_programs(Conditions const& conditions, Verdict const& before) const;

  /// Those of all its baselines.
  Words programs() const;

  /// The good nights that the next is set against, if its conditions stay.
  std::deque<Sighting> baseline() const {
    return series_.empty() ? std::deque<Sighting>() : series_[latest_].good;
  }

  void remember(Sighting tonight, Conditions const& conditions, Verdict const& verdict);

 private:
  /// The case under one set of conditions.
  struct Series {
    Conditions conditions;
    std::deque<Sighting> good{};     ///< The last good nights.
    std::vector<Measured> times{};   ///< Theirs.
    std::vector<Sighting> faster{};  ///< The last nights, while they stand out from those.
  };

  Series const* series_of(Conditions const& conditions) const {
    return find_by(series_, conditions, &Series::conditions);
  }

  /// That one, or else the one that had the last good night. Null if there is none.
  Series const* nearest_series(Conditions const& conditions) const;

  std::vector<Series> series_;
  std::size_t latest_ = 0;
};

}  // namespace bench
