#pragma once

#include "backend/event_flow.hpp"
#include "backend/ranks.hpp"
#include "backend/run.hpp"
#include "transport/results/dose_tally.hpp"
#include "transport/results/totals.hpp"

namespace shower {

/// One rank's part in a run. Every rank cuts the same slices and counts all their primaries, and
/// transports a block of each slice's events. A primary keeps its number, and with it its random
/// numbers and its group, so the sum of the ranks' tallies is that of one process.
class RankShare {
 public:
  /// With no ranks, this process does it all.
  explicit RankShare(Ranks* ranks) : ranks_(ranks) {}

  /// It is valid until the next call, and while `whole` is.
  Slice const& part_of(Slice const& whole);

  /// Ends the last part, of which so many primaries ran until `seconds`. Waits for the other ranks,
  /// and returns what each did of `whole`. `stopping` becomes true on all if it is on one.
  std::vector<Stretch> finish_part(Slice const& whole, std::uint64_t primaries, double seconds,
                                   bool& stopping);

  /// After that: moves every rank's rows into those of rank 0.
  void gather(EventRows& rows) const;

  /// Moves every rank's open batch, with its device's share `more`, into that of rank 0.
  void gather_open_batch(DoseTally& dose, std::span<std::uint64_t const> more) const;

  [[nodiscard]] std::uint64_t count() const { return ranks_ == nullptr ? 1 : ranks_->count(); }
  [[nodiscard]] bool is_first() const { return ranks_ == nullptr || ranks_->own() == 0; }
  /// Over all ranks, for each.
  [[nodiscard]] std::uint64_t sum(std::uint64_t value) const;

  void wait_for_all() const;

  /// Gives rank 0 the sum of the tallies, and the report each rank's figures.
  void reduce(Totals& totals, RunReport& report, DoseTally* dose = nullptr) const;

 private:
  /// The first event of a rank's block.
  [[nodiscard]] std::uint64_t start_of(Slice const& whole, std::uint64_t rank) const;
  /// Gives each rank the values of all, in their order.
  [[nodiscard]] std::vector<std::uint64_t> exchange(std::uint64_t value) const;
  template<class Row>
  void gather(SortedRuns<Row>& runs) const;

  Ranks* ranks_;
  Slice part_;
  std::uint32_t event_offset_ = 0;  ///< From the events of the part's rows to the whole slice's.
  RankReport done_;
};

}  // namespace shower
