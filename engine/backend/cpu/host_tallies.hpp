#pragma once

#include <array>
#include <utility>
#include <vector>

#include "backend/cpu/host_dose.hpp"
#include "backend/cpu/host_hits.hpp"
#include "backend/steps/step_record.hpp"
#include "transport/results/totals.hpp"

namespace shower {

/// The groups' cells and the counters of one CPU thread.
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

/// All of a `Sink` but `emit`.
template<Features Served>
class HostSink : public HostTallies {
 public:
  static constexpr Features features = Served;

  explicit HostSink(auto const& world) : HostTallies(world.cell_count), dose_(world.dose.cells) {}

  void hit(ChannelHit const& row) { hits_.add(row); }
  void dose(std::uint32_t cell, std::uint64_t amount) { dose_.add(cell, amount); }

  CrossingRow* room_for_crossings(std::size_t count) {
    crossings_.resize(crossings_.size() + count);
    return &crossings_[crossings_.size() - count];
  }

  std::uint32_t add_row(std::uint32_t /*event*/) { return steps_->add(); }
  static std::uint32_t row_of_primary(std::uint32_t /*event*/, std::uint32_t index) {
    return index;
  }
  TrackRow& row(std::uint32_t /*event*/, std::uint32_t index) { return (*steps_)[index]; }

  /// Moves the events' rows into `totals` if there are over so many.
  void relieve(Totals& totals, std::size_t most = 2000) {
    if (hits_.size() > most) totals.rows().hits.add(hits_.take());
    if (crossings_.size() > most) totals.rows().crossings.add(std::exchange(crossings_, {}));
  }

  void drain(Totals& totals) {
    HostTallies::drain(totals);
    dose_.drain();
    relieve(totals, 0);
  }

 protected:
  StepRecord* steps_ = nullptr;

 private:
  HostHits hits_;
  std::vector<CrossingRow> crossings_;
  HostDose dose_;
};

}  // namespace shower
