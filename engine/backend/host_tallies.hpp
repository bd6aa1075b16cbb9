#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "transport/totals.hpp"

namespace shower {

/// The tallying half of a `Sink`, for one CPU thread.
class HostTallies {
 public:
  explicit HostTallies(std::size_t cell_count)
      : cell_count_(cell_count), cells_(group_count * cell_count) {}

  void add(std::size_t group, std::uint32_t cell, std::uint64_t amount) {
    cells_[group * cell_count_ + cell] += amount;
  }

  void count(Counter counter) { ++counters_[static_cast<std::size_t>(counter)]; }

  /// Moves everything into `totals`.
  void drain(Totals& totals) {
    totals.add(cells_, counters_);
    std::fill(cells_.begin(), cells_.end(), 0);
    counters_ = {};
  }

 private:
  std::size_t cell_count_;
  std::vector<std::uint64_t> cells_;
  std::array<std::uint64_t, counter_count> counters_{};
};

}  // namespace shower
