#include "backend/pack_worker.hpp"

#include "backend/depth_first.hpp"
#include "backend/track_stacks.hpp"
#include "transport/track_lanes.hpp"

namespace shower {
namespace {

/// Fewer charged tracks than this are faster one by one.
constexpr std::size_t fewest_in_pack = 4;
/// Packs stepped before the other actions have their turn.
constexpr int packs_per_turn = 32;
/// Another shower starts when no more tracks than this are left, so that the packs stay full.
constexpr std::size_t fewest_alive = 64;
/// Those few must also have no more energy than this, or one thread would take many showers at once
/// and leave the others none.
constexpr double most_energy_held = 2 * units::GeV;

/// The newest tracks go first, which keeps the stacks short.
class PackWorker : public ExtendedTallies {
 public:
  PackWorker(World const& world, std::uint64_t first_event, PackStepper stepper)
      : ExtendedTallies(world), world_(world), stepper_(stepper), first_event_(first_event) {
    if (ranges_are_on()) clock_.emplace();
  }

  void emit(Track const& track, Action action) {
    if (action != Action::none) stacks_.add(track, action);
  }

  /// Tracks do not carry their event, so two events may not overlap if that matters.
  void begin_event(std::uint32_t event, Totals& totals) {
    if (world_.needs_events() && event != event_) run_until(0);
    event_ = event;
    ExtendedTallies::begin_event(event, totals);
  }

  void shower(std::uint64_t index) {
    Track track{};
    Action const action = start_primary(world_, index, track, *this);
    if (!clock_) return resume(track, action);
    NamedRange const range("event", first_event_ + world_.source.event_of(index));
    emit(track, action);
    run_until(0);
  }

  void resume(Track const& track, Action action) {
    emit(track, action);
    energy_bound_ += track.energy;
    run_until(fewest_alive);
    while (holds_a_shower()) {
      take_turn();
      run_until(fewest_alive);
    }
  }

  void drain(Totals& totals) {
    run_until(0);
    ExtendedTallies::drain(totals);
  }

 private:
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
    step_charged();
    for (int i = static_cast<int>(Action::bremsstrahlung); i < action_count; ++i) {
      perform_all(static_cast<Action>(i));
    }
  }

  /// Steps full packs. It takes less only when nothing else could fill them.
  void step_charged() {
    auto const width = static_cast<std::size_t>(stepper_.width);
    for (int turn = 0; turn < packs_per_turn; ++turn) {
      std::size_t const inside = stacks_.size(Action::charged_interior);
      std::size_t const crossing = stacks_.size(Action::charged_boundary);
      Action const action =
          crossing >= std::min(inside, width) ? Action::charged_boundary : Action::charged_interior;
      std::size_t const waiting = stacks_.size(action);
      if (waiting < width && (waiting == 0 || stacks_.alive() > inside + crossing)) return;
      if (waiting < fewest_in_pack) {
        perform_all(action);
      } else {
        step_pack(action);
      }
    }
  }

  void step_pack(Action action) {
    lanes_.clear();
    while (lanes_.count < stepper_.width && stacks_.size(action) > 0) {
      Track& track = stacks_.pop(action);
      if (!lanes_.add(track)) perform_one(action, track);
    }
    if (lanes_.count == 0) return;
    if (clock_) clock_->begin(action, stacks_.alive());
    stepper_.step(lanes_, action);
    lanes_.finish(*this);
    for (int lane = lanes_.count; lane-- > 0;) {
      stacks_.push(*lanes_.tracks[lane], lanes_.next[lane]);
    }
    if (clock_) clock_->end(action);
  }

  void perform_one(Action action, Track& track) {
    if (action == Action::charged_interior) return repeat<Action::charged_interior>(track);
    repeat<Action::charged_boundary>(track);
  }

  void perform_all(Action action) {
    with_action(action, [&](auto kind) {
      while (stacks_.size(kind.value) > 0) repeat<kind.value>(stacks_.pop(kind.value));
    });
  }

  /// Performs an action until the track needs another.
  template<Action Kind>
  __attribute__((noinline)) void repeat(Track& track) {
    if (clock_) clock_->begin(Kind, stacks_.alive());
    Action next = Kind;
    while (next == Kind) next = perform<Kind>(world_, track, *this);
    stacks_.push(track, next);
    if (clock_) clock_->end(Kind);
  }

  World world_;
  PackStepper stepper_;
  TrackLanes lanes_{world_};
  TrackStacks stacks_;
  std::uint64_t first_event_;  ///< Of the slice.
  std::uint32_t event_ = 0;
  double energy_bound_ = 0;  ///< On that of the tracks.
  std::optional<ActionClock> clock_;
};

}  // namespace

std::uint64_t work_in_packs(World const& world, PackStepper stepper, CpuShare share,
                            Primaries& primaries, Totals& totals) {
  return depth_first::work<PackWorker>(world, share, primaries, totals, stepper);
}

void finish_in_packs(World const& world, PackStepper stepper, std::span<WaitingTrack const> tracks,
                     Totals& totals) {
  depth_first::finish<PackWorker>(world, tracks, totals, stepper);
}

}  // namespace shower
