#pragma once

#include <array>
#include <atomic>

#include "transport/scoring/dose_mesh.hpp"

namespace shower {

/// One CPU thread's way into the shared cells of a dose mesh. Deposits wait here a while, so that
/// their cells are in the cache when they are added.
class HostDose {
 public:
  explicit HostDose(std::uint64_t* cells) : cells_(cells) {}

  /// `cell` may be `no_index`.
  void add(std::uint32_t cell, std::uint64_t amount) {
    if (cell == no_index) return;
    if (waiting_[newest_].cell != cell) {
      __builtin_prefetch(cells_ + cell, 1);
      newest_ = (newest_ + 1) % waiting_.size();
      settle(waiting_[newest_]);
      waiting_[newest_].cell = cell;
    }
    waiting_[newest_].amount += amount;
  }

  void drain() {
    for (Deposit& deposit : waiting_) settle(deposit);
  }

 private:
  struct Deposit {
    std::uint32_t cell = 0;
    std::uint64_t amount = 0;
  };

  void settle(Deposit& deposit) {
    if (deposit.amount == 0) return;
    std::atomic_ref(cells_[deposit.cell]).fetch_add(deposit.amount, std::memory_order_relaxed);
    deposit.amount = 0;
  }

  std::uint64_t* cells_;
  std::array<Deposit, 8> waiting_{};
  std::size_t newest_ = 0;
};

}  // namespace shower
