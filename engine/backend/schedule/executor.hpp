#pragma once

#include <optional>
#include <span>

#include "backend/schedule/admission.hpp"
#include "backend/schedule/primaries.hpp"
#include "backend/schedule/queue_plan.hpp"
#include "backend/steps/tape.hpp"
#include "transport/results/totals.hpp"

namespace shower {

/// A queue of tracks for each action, and the means to work them off. On a GPU, one stream.
class Executor {
 public:
  Executor() = default;
  Executor(Executor const&) = delete;
  Executor& operator=(Executor const&) = delete;
  virtual ~Executor() = default;

  /// Of each queue.
  [[nodiscard]] virtual std::uint32_t capacity() const = 0;
  [[nodiscard]] virtual QueueSizes sizes() const = 0;

  /// What its tracks count for, besides their number.
  [[nodiscard]] virtual std::uint32_t crowding() const { return shower::crowding(sizes()); }

  /// The kinetic energy of its tracks, roughly; 0 if it cannot tell.
  virtual double energy() { return 0; }

  /// Gives it the primaries that it is to start next. It must hold no tracks.
  virtual void begin_slice(Slice const& /*slice*/) {}

  /// Starts the primaries, which must fit, then gives each action that `has_turn` its `safe_count`.
  virtual void run_round(Batch primaries) = 0;

  /// Moves tracks out of a queue, or into it.
  virtual void unload(Action action, std::span<FullTrack> tracks) = 0;
  virtual void load(Action action, std::span<FullTrack const> tracks) = 0;

  /// Prepares to hand over so many bytes of hits that are not yet written.
  virtual void expect_hits(std::size_t /*bytes*/) {}

  /// Moves the events' rows out if they leave it short of room. Called after each round.
  virtual void relieve(EventRows& /*rows*/) {}

  /// Where steps are recorded: the most room that a slice's tapes may have between them.
  [[nodiscard]] virtual std::uint32_t room_for_steps() const { return 0; }
  /// Each event has a tape, with its `room`, and a place in `starts` for each primary.
  virtual void expect_steps(std::span<Tape* const> /*tapes*/) {}
  /// Fills those tapes, once the slice has ended.
  virtual void wind_steps(std::span<Tape* const> /*tapes*/) {}

  /// Moves the tallies and rows so far into `totals`.
  virtual void drain(Totals& totals) = 0;

  std::optional<Admission> admission;  ///< As the last slice left it.
};

}  // namespace shower
