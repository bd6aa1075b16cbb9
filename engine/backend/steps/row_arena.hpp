#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "transport/results/track_row.hpp"

namespace shower {

using RowMemory = std::shared_ptr<TrackRow[]>;

/// Lends rows to any thread, out of slabs that are slow to get and are kept. It never reads them,
/// so they may be a card's.
class RowArena {
  struct Slab {
    RowMemory rows;
    /// The start and the end of each loan. An empty one marks the slab's end.
    std::map<std::uint32_t, std::uint32_t> loans;
  };

 public:
  using Allocate = std::function<RowMemory(std::uint32_t count)>;

  /// It gives its rows back when it ends, which must be before the arena does.
  class Loan {
   public:
    Loan(RowArena& arena, Slab& slab, std::uint32_t start, std::uint32_t count);
    Loan(Loan const&) = delete;
    Loan& operator=(Loan const&) = delete;
    ~Loan();

    [[nodiscard]] std::span<TrackRow> rows() const { return {slab_.rows.get() + start_, count_}; }

    /// Gives back all but the first rows, of which it keeps at least one.
    void keep(std::uint32_t count);

   private:
    RowArena& arena_;
    Slab& slab_;
    std::uint32_t start_;
    std::uint32_t count_;
  };

  /// It takes its first slab at once.
  RowArena(Allocate allocate, std::uint32_t slab_rows, std::size_t most_slabs = SIZE_MAX);

  /// At least one row. Null if there is no room for so many.
  std::unique_ptr<Loan> lend(std::uint32_t count);

 private:
  void add_slab();

  Allocate allocate_;
  std::uint32_t slab_rows_;
  std::size_t most_slabs_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Slab>> slabs_;
};

}  // namespace shower
