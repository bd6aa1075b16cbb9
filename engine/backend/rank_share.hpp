#pragma once

#include "backend/ranks.hpp"
#include "backend/run.hpp"
#include "transport/dose_tally.hpp"
#include "transport/totals.hpp"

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

  /// Counts the last part as done. Returns, on rank 0, the hits of the whole slice.
  std::vector<ChannelHit> finish_part(Totals& totals, bool keeps_hits);

  void wait_for_all() const;

  /// Call it once this rank has no more to transport, after `seconds`. It waits for the others.
  void finish_transport(double seconds);

  /// Gives rank 0 the sum of the tallies, and the report each rank's figures.
  void reduce(Totals& totals, RunReport& report, DoseTally* dose = nullptr) const;

 private:
  Ranks* ranks_;
  Slice part_;
  std::uint32_t event_offset_ = 0;  ///< From the events of the part's hits to the whole slice's.
  RankReport done_;
};

}  // namespace shower
