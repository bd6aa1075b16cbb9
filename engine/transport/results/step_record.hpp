#pragma once

#include <memory>
#include <span>
#include <vector>

#include "transport/results/track_row.hpp"

namespace shower {

/// All the steps of some primaries and of their offspring. Its memory serves again and again.
class StepRecord {
 public:
  using Memory = std::shared_ptr<TrackRow[]>;

  [[nodiscard]] TrackRow& operator[](std::uint32_t row) const { return rows_.get()[row]; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }

  void resize(std::uint32_t size) { size_ = size; }
  /// It loses its rows.
  void adopt(Memory memory, std::uint32_t capacity);
  /// For one that has been read. Without this, each would in time be as large as the largest
  /// shower.
  void free_if_oversized();

  std::uint32_t add() {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    return size_++;
  }

  /// Makes the links below. The primaries' indices count from `first_primary`.
  void link(std::size_t primaries, std::size_t first_primary = 0);

  // Each gives a row, or `no_index`. They are the same on every device, though the rows' order is
  // not.
  [[nodiscard]] std::uint32_t start_of(std::size_t primary) const { return starts_[primary]; }
  [[nodiscard]] std::uint32_t next_step(std::uint32_t row) const { return links_[row].next; }
  /// Of a step, its first secondary; of a secondary, the next of that step.
  [[nodiscard]] std::uint32_t next_secondary(std::uint32_t row) const { return links_[row].branch; }

  bool is_pinned = false;

 private:
  struct Link {
    std::uint32_t next;
    std::uint32_t branch;
  };

  void grow();

  Memory rows_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  std::vector<Link> links_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace shower
