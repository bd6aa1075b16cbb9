#pragma once

#include <vector>

#include "backend/action_clock.hpp"
#include "backend/cpu_worker.hpp"
#include "backend/host_tallies.hpp"
#include "transport/actions.hpp"

/// How a CPU thread follows its showers one track at a time. `work` and `finish` also drive the
/// worker that steps packs.
namespace shower::depth_first {

template<class Tallies, class Real>
class Worker : public Tallies {
 public:
  Worker(BasicWorld<Real> const& world, std::uint64_t first_event)
      : Tallies(world), world_(world), first_event_(first_event) {
    if (ranges_are_on()) clock_.emplace();
  }

  void emit(BasicTrack<Real> const& track, Action action) {
    if (action != Action::none) stack_.push_back({track, action});
  }

  void shower(std::uint64_t index) {
    BasicTrack<Real> track{};
    Action const action = start_primary(world_, index, track, *this);
    if (!clock_) return follow<false>(track, action);
    NamedRange const range("event", first_event_ + world_.source.event_of(index));
    clock_->restart();
    follow<true>(track, action);
  }

  void resume(BasicTrack<Real> track, Action action) { follow<false>(track, action); }

 private:
  struct Waiting {
    BasicTrack<Real> track;
    Action action;
  };

  /// Ends a track, and then those that wait.
  template<bool Timed>
  void follow(BasicTrack<Real>& track, Action action) {
    while (true) {
      while (action != Action::none) {
        Action const now = action;
        if constexpr (Timed) clock_->begin(now, stack_.size() + 1);
        action = with_action(now, [&](auto kind) { return repeat<kind.value>(track); });
        if constexpr (Timed) clock_->end(now);
      }
      if (stack_.empty()) return;
      track = stack_.back().track;
      action = stack_.back().action;
      stack_.pop_back();
    }
  }

  /// Performs an action until the track needs another.
  template<Action Kind>
  __attribute__((noinline)) Action repeat(BasicTrack<Real>& track) {
    Action next = Kind;
    while (next == Kind) next = perform<Kind>(world_, track, *this);
    return next;
  }

  BasicWorld<Real> world_;
  std::vector<Waiting> stack_;
  std::uint64_t first_event_;  ///< Of the slice.
  std::optional<ActionClock> clock_;
};

template<class AnyWorker, class Real>
std::uint64_t work(BasicWorld<Real> const& world, CpuShare share, Primaries& primaries,
                   Totals& totals, auto... options) {
  AnyWorker worker(world, primaries.first_event(), options...);
  std::uint64_t const between_drains = primaries.between_drains();
  std::uint64_t done = 0;
  do {
    Batch const batch = primaries.take(share.batch);
    for (std::uint64_t i = 0; i < batch.count; ++i) {
      worker.begin_event(world.source.event_of(batch.first + i), totals);
      worker.shower(batch.first + i);
      if (++done % between_drains == 0) worker.drain(totals);
    }
  } while (primaries.remaining() > share.reserve);
  worker.drain(totals);
  return done;
}

template<class AnyWorker>
void finish(World const& world, std::span<WaitingTrack const> tracks, Totals& totals,
            auto... options) {
  AnyWorker worker(world, 0, options...);
  for (auto const& [track, action, event] : tracks) {
    worker.begin_event(event, totals);
    worker.resume(track, action);
  }
  worker.drain(totals);
}

/// For a world that `has_dosimetry`. It is compiled apart, and so costs other worlds nothing.
template<class Real>
std::uint64_t work_with_dosimetry(BasicWorld<Real> const& world, CpuShare share,
                                  Primaries& primaries, Totals& totals);
void finish_with_dosimetry(World const& world, std::span<WaitingTrack const> tracks,
                           Totals& totals);

}  // namespace shower::depth_first
