#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "backend/profiling/ranges.hpp"
#include "backend/profiling/trace_file.hpp"
#include "core/stopwatch.hpp"
#include "transport/track.hpp"

namespace shower {

/// Times each action of one CPU thread, for the trace. A shower has tens of thousands, so only a
/// process's first ones get ranges.
class ActionClock {
 public:
  ActionClock() {
    for (int trial = 0; trial < 8; ++trial) {
      constexpr int readings = 16;
      lap();
      double const start = last_;
      for (int i = 0; i < readings; ++i) lap();
      cost_ = std::min(cost_, (last_ - start) / readings);
    }
  }
  ActionClock(ActionClock const&) = delete;
  ActionClock& operator=(ActionClock const&) = delete;

  ~ActionClock() {
    TraceFile* const trace = current_trace();
    for (int i = 0; trace != nullptr && i < action_count; ++i) {
      if (seconds_[i] > 0) trace->add_action_seconds(action_rows[i].name, seconds_[i]);
    }
  }

  /// What went before belongs to no action.
  void restart() { lap(); }

  /// `tracks` is how many the thread holds.
  void begin(Action action, std::size_t tracks) {
    if (begun_++ % between_headcounts == 0) gauge_.set(tracks, 0);
    if (ranges_left.load(std::memory_order_relaxed) <= 0) return;
    --ranges_left;
    range_.emplace(row_of(action).name);
    restart();
  }

  void end(Action action) {
    seconds_[static_cast<int>(action)] += lap() - cost_;
    range_.reset();
  }

 private:
  static constexpr std::uint64_t between_headcounts = 1024;
  static inline std::atomic<int> ranges_left = 50'000;

  double lap() {
    double const before = last_;
    last_ = clock_.seconds();
    return last_ - before;
  }

  Stopwatch clock_;
  double last_ = 0;
  double cost_ = 1;  ///< Of reading the clock, which is no small part of an action.
  std::uint64_t begun_ = 0;
  std::array<double, action_count> seconds_{};
  std::optional<NamedRange> range_;
  TrackGauge gauge_;
};

}  // namespace shower
