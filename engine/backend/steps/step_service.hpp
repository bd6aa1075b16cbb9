#pragma once

#include "backend/cpu/cpu_worker.hpp"
#include "backend/schedule/card_queue.hpp"

namespace shower {

/// What one thread needs to use a `StepService`. It must outlast the records that it has filled.
struct StepDesk {
  CpuRecorder recorder;
  std::optional<TapeReader> reader{};  ///< From its first tape on.
};

/// Records every step of the tracks that another program's threads hand in. The steps depend on
/// each track's `number` alone: not on the device, nor on the tracks that came with it.
class StepService {
 public:
  /// `demands` has `hands_back` and `event_energy`. The mode is `cpu` or `gpu`.
  StepService(model::Detector const& detector, Problem const& problem, RunOptions const& options,
              Demands const& demands);

  // Both are for any thread.
  /// Does nothing and returns false, unless there is a card that is better for these tracks than
  /// the thread's core, and has room. It puts no track off.
  bool record_on_card(std::span<Primary const> tracks, StepRecord& steps, StepDesk& desk);
  void record_on_core(std::span<Primary const> tracks, StepRecord& steps, StepDesk& desk);

  [[nodiscard]] Setup const& setup() const { return setup_; }
  [[nodiscard]] Gpu const* gpu() const { return gpu_.get(); }

 private:
  struct Job {
    std::span<Primary const> tracks;
    Tape* tape;
    std::promise<void> done;
  };

  /// `seconds` are the tracks' `seconds_for`. Empty if the card has too little room.
  std::optional<Tape> make_tape(std::span<Primary const> tracks, double seconds);
  void work_off(std::span<Job> jobs, Executor& executor);

  RunOptions options_;
  std::unique_ptr<Gpu> gpu_;
  Setup setup_;
  /// The most that recent jobs had, by `seconds_for`. One that has far more is done again on a
  /// core.
  std::atomic<double> rows_per_second_ = 1e7;
  std::optional<RowArena> tapes_;
  std::optional<RowArena> windows_;
  std::optional<CardQueue<Job>> card_;
};

}  // namespace shower
