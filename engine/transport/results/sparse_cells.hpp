#pragma once

#include <array>
#include <memory>
#include <vector>

#include "transport/scoring/tally.hpp"

namespace shower {

/// Every group's cells. A cell takes memory once it is added to: a beam misses most of a large
/// detector's volumes.
template<class Sum>
class SparseCells {
 public:
  using Groups = std::array<Sum, group_count>;

  explicit SparseCells(std::size_t count) : cells_(count) {}

  [[nodiscard]] std::size_t size() const { return cells_.size(); }

  void add(std::size_t group, std::size_t cell, Sum amount) {
    if (!cells_[cell]) [[unlikely]] {
      allocate(cell);
    }
    (*cells_[cell])[group] += amount;
  }

  [[nodiscard]] Sum at(std::size_t group, std::size_t cell) const {
    return cells_[cell] ? (*cells_[cell])[group] : 0;
  }

  [[nodiscard]] bool is_used(std::size_t cell) const { return cells_[cell] != nullptr; }

 private:
  __attribute__((noinline)) void allocate(std::size_t cell) {
    cells_[cell] = std::make_unique<Groups>();
  }

  std::vector<std::unique_ptr<Groups>> cells_;
};

}  // namespace shower
