#pragma once

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "backend/gpu.hpp"
#include "backend/run.hpp"
#include "transport/results/totals.hpp"
#include "transport/setup.hpp"

namespace shower {

/// Transports the tracks that another program's threads hand in, and gives each its deposits back.
/// Results depend on each track's `number`, and not on who sent it when, or with what others.
class TrackService {
 public:
  using Deposits = std::vector<ChannelHit>;  ///< One for each channel, in their order.

  /// The problem's primaries are not used. The mode is `cpu` or `gpu`.
  TrackService(model::Detector const& detector, Problem const& problem, RunOptions const& options,
               Demands demands);
  TrackService(TrackService const&) = delete;
  TrackService& operator=(TrackService const&) = delete;
  ~TrackService();

  /// For any thread. In mode `cpu` that thread does the work, before this returns. A GPU takes all
  /// that is waiting whenever one of its streams is free. `weight` is their event's, relative, and
  /// counts in the totals and the dose if `Demands::weights` was set.
  std::future<Deposits> submit(std::vector<Primary> tracks, double weight = 1);

  [[nodiscard]] Setup const& setup() const { return setup_; }
  [[nodiscard]] RunOptions const& options() const { return options_; }
  [[nodiscard]] Gpu const* gpu() const { return gpu_.get(); }
  /// Of all the tracks whose deposits have come back. Read it while no more are on their way.
  [[nodiscard]] Totals const& totals() const { return totals_; }
  /// As `Gpu::take_dose`, and under the same condition.
  std::span<std::uint64_t const> take_dose() {
    return gpu_ ? gpu_->take_dose() : std::span<std::uint64_t const>();
  }

 private:
  struct Job {
    std::vector<Primary> tracks;
    double weight;
    std::promise<Deposits> deposits;
  };

  /// Transports the jobs as the events of one slice: on `executor`, or else on this thread.
  void work_off(std::vector<Job> jobs, Executor* executor);
  void serve(std::stop_token const& stop, Executor& executor);

  RunOptions options_;
  std::unique_ptr<Gpu> gpu_;
  Setup setup_;
  std::uint32_t cell_count_;
  Totals totals_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::vector<Job> waiting_;
  std::vector<std::jthread> servers_;
};

}  // namespace shower
