#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>

#include "transport/results/step_record.hpp"

namespace shower {

/// Lends rows to any thread, out of slabs that are slow to get and are kept. So it holds about as
/// many as were ever in use at once.
class RowArena {
 public:
  using Allocate = std::function<StepRecord::Memory(std::uint32_t count)>;

  RowArena(Allocate allocate, std::uint32_t slab_rows)
      : allocate_(std::move(allocate)), slab_rows_(slab_rows) {}

  /// At least one. They go back with their last owner, which may outlive the arena.
  StepRecord::Memory lend(std::uint32_t count) {
    std::scoped_lock const lock(mutex_);
    for (std::shared_ptr<Slab> const& slab : slabs_) {
      if (StepRecord::Memory rows = lend_from(slab, count)) return rows;
    }
    std::uint32_t const size = std::max(count + count / 4, slab_rows_);
    return lend_from(slabs_.emplace_back(new Slab{allocate_(size), {{size, size}}}), count);
  }

 private:
  struct Slab {
    StepRecord::Memory rows;
    /// The start and the end of each loan. An empty one marks the slab's end.
    std::map<std::uint32_t, std::uint32_t> loans;
    std::mutex mutex{};
  };

  /// From the first gap that is wide enough.
  static StepRecord::Memory lend_from(std::shared_ptr<Slab> const& slab, std::uint32_t count) {
    std::unique_lock lock(slab->mutex);
    for (std::uint32_t gap = 0; auto const& [start, end] : slab->loans) {
      if (start - gap >= count) {
        slab->loans[gap] = gap + count;
        lock.unlock();
        return {slab->rows.get() + gap, [slab, gap](TrackRow* /*rows*/) {
                  std::scoped_lock const again(slab->mutex);
                  slab->loans.erase(gap);
                }};
      }
      gap = end;
    }
    return nullptr;
  }

  Allocate allocate_;
  std::uint32_t slab_rows_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Slab>> slabs_;
};

}  // namespace shower
