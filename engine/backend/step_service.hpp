#pragma once

#include "backend/cpu/cpu_worker.hpp"
#include "backend/row_arena.hpp"
#include "backend/schedule/card_queue.hpp"

namespace shower {

/// Records every step of the tracks that another program's threads hand in. The steps depend on
/// each track's `number` alone: not on the device, nor on the tracks that came with it.
class StepService {
 public:
  /// `demands` has `hands_back` and `event_energy`. The mode is `cpu` or `gpu`.
  StepService(model::Detector const& detector, Problem const& problem, RunOptions const& options,
              Demands const& demands);

  /// For any thread, with a recorder of its own for this set-up, which does the work unless the
  /// card is better for it. Returns whether the card did, which puts no track off.
  bool record(std::span<Primary const> tracks, StepRecord& steps, CpuRecorder& recorder);

  [[nodiscard]] Setup const& setup() const { return setup_; }
  [[nodiscard]] Gpu const* gpu() const { return gpu_.get(); }

 private:
  struct Job {
    std::span<Primary const> tracks;
    StepRecord* steps;
    std::uint32_t room;                       ///< For its rows on the card.
    std::promise<std::size_t> first_primary;  ///< In its slice.
  };

  void work_off(std::span<Job> jobs, Executor& executor);

  RunOptions options_;
  std::unique_ptr<Gpu> gpu_;
  Setup setup_;
  /// By `seconds_for`. A job that has far more is done again on a core, and raises this.
  std::atomic<double> rows_per_second_ = 1e7;
  RowArena pinned_;
  std::optional<CardQueue<Job>> card_;
};

}  // namespace shower
