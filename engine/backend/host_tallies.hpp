#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "transport/totals.hpp"
#include "transport/world.hpp"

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

/// Also applies each event's weight, and sums its deposits in each sensitive touchable.
class ExtendedTallies : public HostTallies {
 public:
  explicit ExtendedTallies(auto const& world)
      : HostTallies(world.cell_count),
        geometry_(world.geometry),
        readout_(world.readout),
        weights_(world.source.weights) {}

  void begin_event(std::uint32_t event, Totals& totals) {
    if (sums_.size() > most_held) move_hits(totals);
    event_ = event;
  }

  void add(std::size_t group, std::uint32_t cell, std::uint64_t amount) {
    if (weights_ != nullptr) [[unlikely]] {
      return add_weighted(group, cell, amount);
    }
    HostTallies::add(group, cell, amount);
  }

  void hit(auto const& track, std::uint32_t volume, std::uint64_t amount) {
    if (!readout_.keeps(volume) || amount == 0) return;
    sums_[ChannelHit::key_of(event_, channel_of(geometry_, readout_, widened(track)))] += amount;
  }

  void drain(Totals& totals) {
    HostTallies::drain(totals);
    move_hits(totals);
  }

 protected:
  [[nodiscard]] std::uint64_t with_weight(std::uint64_t energy) const {
    return weights_ == nullptr ? energy : weighted(energy, weights_[event_]);
  }

 private:
  static constexpr std::size_t most_held = 4096;

  __attribute__((noinline)) void add_weighted(std::size_t group, std::uint32_t cell,
                                              std::uint64_t amount) {
    HostTallies::add(group, cell, weighted(cell, amount, weights_[event_]));
  }

  void move_hits(Totals& totals) {
    std::vector<ChannelHit> hits;
    hits.reserve(sums_.size());
    for (auto const& [key, quanta] : sums_) hits.push_back({key, quanta});
    totals.hits().add(hits);
    sums_.clear();
  }

  GeometryView const& geometry_;
  ReadoutView const& readout_;
  double const* weights_;

  std::uint32_t event_ = 0;
  std::unordered_map<std::uint64_t, std::uint64_t> sums_;
};

}  // namespace shower
