#pragma once

#include "core/list.hpp"
#include "transport/scoring/crossings.hpp"
#include "transport/scoring/dose_mesh.hpp"
#include "transport/scoring/event_hits.hpp"
#include "transport/scoring/shower_grid.hpp"
#include "transport/scoring/track_length.hpp"
#include "transport/scoring/volume_sums.hpp"

namespace shower {

/// All that read the steps. Add a scorer at the end.
using ScorerTable =
    List<VolumeSums, HitDeposits, HitTimes, HitLight, ShowerGrid, Crossings, DoseMesh, TrackLength>;

inline constexpr auto scorer_rows = ScorerTable::map([](auto row) { return decltype(row)::row; });

/// A scorer that an input has named, and its place among a group's cells.
struct NamedScore {
  int scorer;  ///< Its row.
  std::uint32_t first_cell;
  std::vector<std::string> bins;
};

inline std::vector<NamedScore> lay_out_scores(model::Detector const& detector,
                                              std::vector<std::string> const& names) {
  std::vector<NamedScore> scores;
  auto next = static_cast<std::uint32_t>(first_volume_cell + detector.tally_count());
  ScorerTable::for_each([&]<class Scorer>(Scorer) {
    if constexpr (!Scorer::row.name.empty()) {
      if (std::find(names.begin(), names.end(), Scorer::row.name) == names.end()) return;
      scores.push_back({ScorerTable::index_of<Scorer>, next, Scorer::bins(detector)});
      next += static_cast<std::uint32_t>(scores.back().bins.size());
    }
  });
  return scores;
}

/// A run's scorers, by row.
struct ScorersView {
  std::uint32_t on = 0;                            ///< A bit for each.
  std::uint32_t first_cells[ScorerTable::size]{};  ///< Of those that have a name.
  std::uint32_t bin_counts[ScorerTable::size]{};

  /// How many of them meet a condition on their row.
  template<class Condition>
  [[nodiscard]] int count(Condition const& condition) const {
    int found = 0;
    for (int row = 0; row < ScorerTable::size; ++row) {
      if ((on >> row & 1) != 0 && condition(scorer_rows[row])) ++found;
    }
    return found;
  }
};

}  // namespace shower
