#pragma once

#include <future>

#include "backend/gpu.hpp"
#include "backend/rank_share.hpp"
#include "transport/results/dose_tally.hpp"
#include "transport/source/intake.hpp"

namespace shower {

/// Ends the batches of a dose mesh, from whose spread its errors come. Each rank cuts its share of
/// a gun's primaries into batches of its own. A file's batches are the `EventDealer`'s, and are
/// gathered on rank 0, since the passes of one event may be on several ranks.
class DoseBatches {
 public:
  /// `gun` is null for a file of events.
  DoseBatches(DoseTally& tally, Beam const* gun, RunOptions const& options, Gpu* gpu,
              RankShare const& share);

  /// How many primaries may run before the next call of `add`.
  [[nodiscard]] std::uint64_t room() const;
  /// Counts primaries whose transport is over on this rank.
  void add(std::uint64_t primaries);
  /// Call it on every rank after each slice, which `intake` has counted.
  void end_slice(Slice const& slice, Intake const& intake, bool ends_run);

  /// Whether the host's mesh may be read while the next batch runs.
  [[nodiscard]] bool sums_meanwhile() const {
    return options_.mode != Mode::mixed && gpu_ != nullptr;
  }

 private:
  void end_batch(double size);
  void wait();

  DoseTally& tally_;
  RunOptions const& options_;
  Gpu* gpu_;
  RankShare const& share_;
  Beam const* gun_;
  std::uint64_t size_;  ///< The most primaries in a gun's batch.
  std::uint64_t ended_ = 0;
  std::uint64_t primaries_ = 0;  ///< In a gun's open batch.
  // What the intake had when a file's open batch began.
  std::uint64_t primaries_before_ = 0;
  double size_before_ = 0;
  std::future<void> summing_;
};

}  // namespace shower
