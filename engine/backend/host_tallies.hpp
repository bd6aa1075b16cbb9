#pragma once

#include <array>

#include "transport/totals.hpp"

namespace shower {

/// The tallying half of a `Sink`, for one CPU thread.
class HostTallies {
 public:
  explicit HostTallies(std::size_t cell_count) : cells_(cell_count) {}

  void add(std::size_t group, std::uint32_t cell, std::uint64_t amount) {
    cells_.add(group, cell, amount);
  }

  void count(Counter counter, std::uint64_t times = 1) {
    counters_[static_cast<std::size_t>(counter)] += times;
  }

  /// Moves everything into `totals`.
  void drain(Totals& totals) {
    totals.add(cells_, counters_);
    cells_ = SparseCells<std::uint64_t>(cells_.size());
    counters_ = {};
  }

 private:
  SparseCells<std::uint64_t> cells_;
  std::array<std::uint64_t, counter_count> counters_{};
};

}  // namespace shower
