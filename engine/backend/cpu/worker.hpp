#pragma once

#include "backend/cpu/cpu_worker.hpp"
#include "backend/cpu/host_tallies.hpp"
#include "backend/cpu/track_stacks.hpp"
#include "backend/profiling/action_clock.hpp"
#include "transport/actions/actions.hpp"

namespace shower {

/// A CPU has code for these, and for `all_features`.
inline constexpr Features plain_features{.solids = Repertoire::surfaces, .local_field = true};
/// In double precision only.
inline constexpr Features hit_features =
    plain_features | Features{.scoring = hit_scoring, .columns = event_column};
inline constexpr Features step_features = plain_features | step_output;

/// One CPU thread. It takes charged steps in packs, and the other actions one track at a time. The
/// newest tracks go first, which keeps the stacks short.
///
/// Packs hold doubles. In single precision a track is widened for its step and then rounded, and
/// never takes that step alone: its bits must not depend on how many others were waiting.
template<Features Served, class Real>
class Worker : public HostSink<Served> {
 public:
  using OwnTrack = TrackWith<Real, Served.columns>;

  /// `wide` is the same world in double precision.
  Worker(BasicWorld<Real> const& world, World const& wide, PackStepper stepper)
      : HostSink<Served>(world), world_(world), lanes_(wide), stepper_(stepper) {
    if (ranges_are_on()) clock_.emplace();
  }

  /// As `transport_on_cpu` and `finish_on_cpu`.
  std::uint64_t work(CpuShare share, Primaries& primaries, Totals& totals);
  void finish(std::span<WaitingTrack const> tracks, Totals& totals);

  /// As `CpuRecorder::record`. It puts off the secondaries that have more than `most_followed`.
  void record(std::span<Primary const> tracks, StepRecord& steps, double most_followed);
  void record(std::span<FullTrack const> tracks, StepRecord& steps, double most_followed);

  /// Takes a secondary.
  void emit(OwnTrack const& track, Action action) {
    if constexpr (records_steps<Worker>) {
      if (track.energy > most_followed_) return this->steps_->put_off(track);
    }
    line_up(track, action);
  }

 private:
  /// Fewer charged tracks than this are faster one by one.
  static constexpr std::size_t fewest_in_pack = Single<Real> ? 1 : 4;
  /// Packs stepped before the other actions have their turn.
  static constexpr int packs_per_turn = 32;
  /// Another shower starts when no more tracks than this are left, so that the packs stay full.
  static constexpr std::size_t fewest_alive = 64;
  /// Those few must also have no more energy than this, or one thread would take many showers at
  /// once and leave the others none.
  static constexpr double most_energy_held = 2 * units::GeV;

  void line_up(OwnTrack const& track, Action action) {
    if (action != Action::none) stacks_.add(track, action);
  }

  void shower(std::uint64_t index, std::uint64_t first_event) {
    OwnTrack track{};
    Action const action = start_primary(world_, index, track, *this);
    if (!clock_) return resume(track, action);
    NamedRange const range("event", first_event + world_.source.event_of(index));
    line_up(track, action);
    run_until(0);
  }

  void resume(OwnTrack const& track, Action action) {
    line_up(track, action);
    energy_bound_ += track.energy;
    run_until(fewest_alive);
    while (holds_a_shower()) {
      take_turn();
      run_until(fewest_alive);
    }
  }

  void end_all(Totals& totals) {
    run_until(0);
    this->drain(totals);
  }

  /// It sums the tracks only when their bound is too high, and so not for each soft primary.
  bool holds_a_shower() {
    if (energy_bound_ > most_energy_held) energy_bound_ = stacks_.energy();
    return energy_bound_ > most_energy_held;
  }

  void run_until(std::size_t alive) {
    if (clock_) clock_->restart();
    while (stacks_.alive() > alive) take_turn();
  }

  __attribute__((noinline)) void take_turn() {
    if (stepper_.width > 0) step_packs();
    ActionTable::for_each([&]<class Row>(Row) {
      constexpr Action action = action_of<Row>();
      constexpr bool is_step = Row::row.is_move() && !is_for_photons(action);
      if (!is_step || stepper_.width == 0) perform_all<action>();
    });
  }

  /// Steps full packs. It takes less only when nothing else could fill them.
  void step_packs() {
    using enum Action;
    auto const width = static_cast<std::size_t>(stepper_.width);
    for (int turn = 0; turn < packs_per_turn; ++turn) {
      std::size_t const inside = stacks_.size(charged_interior);
      std::size_t const crossing = stacks_.size(charged_boundary);
      Action const action =
          crossing >= std::min(inside, width) ? charged_boundary : charged_interior;
      std::size_t const waiting = stacks_.size(action);
      if (waiting < width && (waiting == 0 || stacks_.alive() > inside + crossing)) return;
      if (waiting >= fewest_in_pack) {
        step_pack(action);
      } else if (action == charged_interior) {
        perform_all<charged_interior>();
      } else {
        perform_all<charged_boundary>();
      }
    }
  }

  void step_pack(Action action) {
    lanes_.clear();
    while (lanes_.count < stepper_.width && stacks_.size(action) > 0) {
      OwnTrack& track = stacks_.pop(action);
      owners_[lanes_.count] = &track;
      if (lanes_.add(for_lane(track))) continue;
      if (action == Action::charged_interior) {
        repeat<Action::charged_interior>(track, false);
      } else {
        repeat<Action::charged_boundary>(track, false);
      }
    }
    if (lanes_.count == 0) return;
    if (clock_) clock_->begin(action, stacks_.alive());
    stepper_.step(lanes_, action);
    for (int lane = lanes_.count; lane-- > 0;) {
      OwnTrack& track = *owners_[lane];
      if constexpr (Single<Real>)
        static_cast<BasicTrack<Real>&>(track) = track_cast<Real>(widened_[lane]);
      stacks_.push(track, lanes_.finish(lane, world_, track, *this));
    }
    if (clock_) clock_->end(action);
  }

  Track& for_lane(OwnTrack& track) {
    if constexpr (Single<Real>) {
      Track& wide = widened_[lanes_.count] = track_cast<double>(track);
      wide.direction = renormalized(wide.direction);
      return wide;
    } else {
      return track;
    }
  }

  template<Action Kind>
  void perform_all() {
    while (stacks_.size(Kind) > 0) repeat<Kind>(stacks_.pop(Kind));
  }

  /// Performs an action once or, `again` and again, until the track needs another.
  template<Action Kind>
  __attribute__((noinline)) void repeat(OwnTrack& track, bool again = true) {
    if (clock_) clock_->begin(Kind, stacks_.alive());
    Action next = Kind;
    do {
      next = perform<Kind>(world_, track, *this);
    } while (next == Kind && again);
    stacks_.push(track, next);
    if (clock_) clock_->end(Kind);
  }

  BasicWorld<Real> world_;
  TrackLanes lanes_;
  PackStepper stepper_;
  TrackLanes::Each<OwnTrack*> owners_{};
  TrackLanes::Each<Track> widened_{};
  TrackStacks<OwnTrack> stacks_;
  double energy_bound_ = 0;  ///< On that of the tracks.
  double most_followed_ = 0;
  std::optional<ActionClock> clock_;
};

template<Features Served, class Real>
std::uint64_t Worker<Served, Real>::work(CpuShare share, Primaries& primaries, Totals& totals) {
  std::uint64_t const between_drains = primaries.between_drains();
  std::uint64_t done = 0;
  do {
    Batch const batch = primaries.take(share.batch);
    for (std::uint64_t i = 0; i < batch.count; ++i) {
      this->relieve(totals);
      shower(batch.first + i, primaries.first_event());
      if (++done % between_drains == 0) end_all(totals);
    }
  } while (primaries.remaining() > share.reserve);
  end_all(totals);
  return done;
}

template<Features Served, class Real>
void Worker<Served, Real>::finish(std::span<WaitingTrack const> tracks, Totals& totals) {
  for (auto const& [track, action] : tracks) resume(copy_of<Real, Served.columns>(track), action);
  end_all(totals);
}

template<Features Served, class Real>
void Worker<Served, Real>::record(std::span<Primary const> tracks, StepRecord& steps,
                                  double most_followed) {
  this->steps_ = &steps;
  most_followed_ = most_followed;
  world_.source.list = tracks.data();
  for (std::size_t index = 0; index < tracks.size(); ++index) shower(index, 0);
  run_until(0);
}

template<Features Served, class Real>
void Worker<Served, Real>::record(std::span<FullTrack const> tracks, StepRecord& steps,
                                  double most_followed) {
  this->steps_ = &steps;
  most_followed_ = most_followed;
  if constexpr (records_steps<Worker>) {
    for (std::uint32_t index = 0; FullTrack track : tracks) {
      track.row = index++;
      shower::add_row(track, *this, TrackRow::primary);
      resume(track, first_action(track.particle));
    }
  }
  run_until(0);
}

}  // namespace shower
