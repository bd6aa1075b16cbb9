#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "backend/schedule/slices.hpp"
#include "transport/results/totals.hpp"

namespace shower {

/// Hands a slice's primaries to the workers, as each has room.
class Primaries {
 public:
  explicit Primaries(Beam const& beam) : Primaries(Slicer(beam, {}, {}).next()) {}
  explicit Primaries(Slice const& slice) : Primaries(slice, {slice.first, slice.primaries}) {}
  /// Only some of the slice's.
  Primaries(Slice const& slice, Batch part)
      : total_(part.first + part.count),
        first_event_(slice.first_event),
        energy_(slice.mean_energy()),
        between_drains_(drain_interval(slice)),
        next_(part.first) {}

  /// An empty batch when all have started.
  Batch take(std::uint64_t most) {
    std::uint64_t const first = std::min(next_.fetch_add(most), total_);
    return {first, std::min(most, total_ - first)};
  }

  /// Gives out no more. The first call returns the index of the first that it did not give out.
  std::uint64_t cancel() { return std::min(next_.exchange(total_), total_); }

  [[nodiscard]] std::uint64_t started() const { return std::min(next_.load(), total_); }
  [[nodiscard]] std::uint64_t remaining() const { return total_ - started(); }
  [[nodiscard]] std::uint64_t first_event() const { return first_event_; }
  [[nodiscard]] double energy() const { return energy_; }

  /// How many a worker may start before it hands its tallies over.
  [[nodiscard]] std::uint64_t between_drains() const { return between_drains_; }

 private:
  static std::uint64_t drain_interval(Slice const& slice) {
    constexpr double masses = 2 * electron_mass<>;
    double const all = slice.energy + masses * static_cast<double>(slice.primaries);
    if (all < 2 * energy_between_drains) return slice.primaries + 1;
    return static_cast<std::uint64_t>(energy_between_drains / (slice.highest_energy + masses));
  }

  std::uint64_t total_;
  std::uint64_t first_event_;
  double energy_;  ///< The mean.
  std::uint64_t between_drains_;
  std::atomic<std::uint64_t> next_;
};

}  // namespace shower
