#pragma once

#include <optional>
#include <vector>

#include "backend/run.hpp"
#include "backend/schedule/dose_batches.hpp"
#include "backend/schedule/executor.hpp"
#include "core/stopwatch.hpp"
#include "transport/setup.hpp"

namespace shower {

/// The CPU threads and GPU streams of a run.
class Workers {
 public:
  /// `dose` may be null. `must_stop` is as in `EventFlow`, and may be empty.
  Workers(RunOptions const& options, Setup const& setup, std::vector<Executor*> executors,
          DoseBatches* dose, std::function<bool()> must_stop, ProgressCallback progress);

  /// Returns how many of the slice's primaries ran: all, or after a stop its first so many.
  std::uint64_t transport(Slice const& slice, Totals& totals);

  [[nodiscard]] bool is_stopping();
  [[nodiscard]] std::uint64_t device_primaries() const { return device_primaries_; }

 private:
  std::uint64_t transport(Slice const& slice, Batch batch, Totals& totals);
  [[nodiscard]] bool is_overdue() const;

  RunOptions const& options_;
  Setup const& setup_;
  std::vector<Executor*> executors_;
  DoseBatches* dose_;
  std::function<bool()> must_stop_;
  ProgressCallback progress_;
  Stopwatch clock_;
  std::optional<Stopwatch> since_stop_;
  std::uint64_t device_primaries_ = 0;
};

}  // namespace shower
