#pragma once

#include <memory>
#include <vector>

#include "backend/schedule/card_queue.hpp"
#include "transport/results/totals.hpp"

namespace shower {

/// Transports the tracks that another program's threads hand in, and gives each its rows back.
/// Results depend on each track's `number`, and not on who sent it when, or with what others.
class TrackService {
 public:
  /// All of event 0, in their order.
  struct Rows {
    std::vector<ChannelHit> hits;
    std::vector<CrossingRow> crossings;
  };

  /// The problem's primaries are not used. The mode is `cpu` or `gpu`.
  TrackService(model::Detector const& detector, Problem const& problem, RunOptions const& options,
               Demands demands);

  /// For any thread, which does the work before this returns unless the card is better for it.
  /// `weight` is their event's, relative, and counts in the totals and the dose if
  /// `Demands::columns` has it.
  std::future<Rows> submit(std::vector<Primary> tracks, double weight = 1,
                           Meanwhile meanwhile = Meanwhile::waits);
  Rows wait_for(std::future<Rows> rows) {
    return card_ ? card_->wait_for(std::move(rows)) : rows.get();
  }

  /// Whether so much work is worth sending to the card ahead of the rest.
  [[nodiscard]] bool is_for_card(double energy, std::size_t tracks) const {
    return card_ && seconds_for(energy, tracks) > DeviceChoice::least_wait;
  }

  [[nodiscard]] Setup const& setup() const { return setup_; }
  [[nodiscard]] RunOptions const& options() const { return options_; }
  [[nodiscard]] Gpu const* gpu() const { return gpu_.get(); }
  /// Of all the tracks whose rows have come back. Read it while no more are on their way.
  [[nodiscard]] Totals const& totals() const { return totals_; }
  /// As `Gpu::take_dose`, and under the same condition.
  std::span<std::uint64_t const> take_dose() {
    return gpu_ ? gpu_->take_dose() : std::span<std::uint64_t const>();
  }

 private:
  struct Job {
    std::vector<Primary> tracks;
    double weight;
    std::promise<Rows> rows;
  };

  /// Transports the jobs as the events of one slice: on `executor`, or else on this thread.
  void work_off(std::vector<Job> jobs, Executor* executor);

  RunOptions options_;
  std::unique_ptr<Gpu> gpu_;
  Setup setup_;
  std::uint32_t cell_count_;
  Totals totals_;
  std::optional<CardQueue<Job>> card_;
};

}  // namespace shower
