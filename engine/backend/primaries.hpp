#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "transport/totals.hpp"

namespace shower {

/// Consecutive primaries.
struct Batch {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Hands a run's primaries to the workers, as each has room.
class Primaries {
 public:
  explicit Primaries(Beam const& beam) : total_(beam.primaries()), energy_(beam.energy) {}

  /// An empty batch when all have started.
  Batch take(std::uint64_t most) {
    std::uint64_t const first = std::min(next_.fetch_add(most), total_);
    return {first, std::min(most, total_ - first)};
  }

  /// Gives out no more, so that a failed run ends soon.
  void cancel() { next_ = total_; }

  [[nodiscard]] std::uint64_t started() const { return std::min(next_.load(), total_); }
  [[nodiscard]] std::uint64_t remaining() const { return total_ - started(); }
  [[nodiscard]] double energy() const { return energy_; }

  /// How many a worker may start before it hands its tallies over.
  [[nodiscard]] std::uint64_t between_drains() const {
    return static_cast<std::uint64_t>(energy_between_drains / (energy_ + 2 * electron_mass<>));
  }

 private:
  std::uint64_t total_;
  double energy_;
  std::atomic<std::uint64_t> next_{0};
};

}  // namespace shower
