#pragma once

#include "transport/scoring/track_rows.hpp"
#include "transport/world.hpp"

/// How transport tells what happened. It reports to a `Sink`, which a backend provides:
/// - `features` is a constant: the code for all else is left out;
/// - `add(group, cell, amount)` adds to one cell of a group's tallies;
/// - `count(counter)` counts one;
/// - `emit(track, action)` takes a new track;
/// - `hit(row)` and `dose(cell, amount)` add to the events' hits and to the dose mesh;
/// - `room_for_crossings(count)` gives rows to fill in. For a photon it may give null.
namespace shower {

template<class Sink, class Real>
using TrackFor = TrackWith<Real, Sink::features.columns>;

template<class Sink, Columns Column>
inline constexpr bool has_column = (Sink::features.columns & Column) != 0;

/// Adds to a cell, with the track's weight.
template<class Sink, class Real>
HOST_DEVICE void tally(BasicWorld<Real> const& world, TrackFor<Sink, Real> const& track, Sink& sink,
                       std::uint32_t cell, std::uint64_t amount) {
  if constexpr (has_column<Sink, weight_column>) {
    if (world.keeps(weight_column)) amount = weighted(cell, amount, track.weight);
  }
  if constexpr (!records_steps<Sink>) sink.add(track.group, cell, amount);
}

/// Where a scorer puts what it makes of a step.
template<int Index, class Sink, class Real>
struct ScorerOutput {
  BasicWorld<Real> const& world;
  TrackFor<Sink, Real> const& track;
  Sink& sink;

  /// Adds to one of a named scorer's `bins`. The amount is not negative.
  HOST_DEVICE void add(std::uint32_t bin, double amount) const {
    constexpr double quanta = scorer_rows[Index].quanta_per_unit;
    EXPECT(bin < world.scorers.bin_counts[Index] && amount >= 0);
    add_to_cell(world.scorers.first_cells[Index] + bin,
                static_cast<std::uint64_t>(math::fma(amount, quanta, 0.5)));
  }

  HOST_DEVICE void add_to_cell(std::uint32_t cell, std::uint64_t amount) const {
    tally(world, track, sink, cell, amount);
  }

  [[nodiscard]] HOST_DEVICE std::uint64_t with_weight(std::uint64_t amount) const {
    if constexpr (has_column<Sink, weight_column>) {
      if (world.keeps(weight_column)) return weighted(amount, track.weight);
    }
    return amount;
  }

  /// In the track's matter.
  [[nodiscard]] HOST_DEVICE Real electron_range(Real energy) const {
    auto const site = site_for<Sink::features.voxels>(world, track);
    return site.tables(world, Particle::electron)
        .at(math::max(energy, Real(100 * units::eV)))
        .range;
  }
};

template<class Sink, int Index>
inline constexpr bool has_scorer = Sink::features.covers(scorer_rows[Index].needs());

template<class Scorer, class Real>
HOST_DEVICE bool is_on(BasicWorld<Real> const& world) {
  return std::is_same_v<Scorer, VolumeSums> ||
         (world.scorers.on >> ScorerTable::index_of<Scorer> & 1) != 0;
}

template<class Sink>
inline constexpr bool has_crossings = has_scorer<Sink, ScorerTable::index_of<Crossings>>;

/// Gives a step to each scorer of the run.
template<int Index = 0, class Sink, class Real, class AnyStep>
HOST_DEVICE void report(BasicWorld<Real> const& world, AnyStep const& step, Sink& sink) {
  if constexpr (Index < ScorerTable::size) {
    using Scorer = ScorerTable::At<Index>;
    if constexpr (has_scorer<Sink, Index> && !std::is_same_v<Scorer, Crossings>) {
      if (is_on<Scorer>(world)) {
        ScorerOutput<Index, Sink, Real> out{world, step.track, sink};
        Scorer::score(step, out);
      }
    }
    report<Index + 1>(world, step, sink);
  }
}

template<class Scorer, class Real>
concept Resolving = requires(BasicWorld<Real> world) {
  Scorer::resolves(world, 0U, 1.0);
};

/// Whether some scorer needs a track of this range to be stepped, and not ended on the spot.
template<class Sink, int Index = 0, class Real>
HOST_DEVICE bool is_resolved(BasicWorld<Real> const& world, std::uint32_t tally, Real range) {
  if constexpr (Index < ScorerTable::size) {
    using Scorer = ScorerTable::At<Index>;
    if constexpr (has_scorer<Sink, Index> && Resolving<Scorer, Real>) {
      if (is_on<Scorer>(world) && Scorer::resolves(world, tally, range)) return true;
    }
    return is_resolved<Sink, Index + 1>(world, tally, range);
  } else {
    return false;
  }
}

/// Reports a deposit on the spot.
template<class Sink, class Real, class Where>
HOST_DEVICE void deposit(BasicWorld<Real> const& world, Where const& site,
                         TrackFor<Sink, Real> const& track, Sink& sink, Same<Real> energy,
                         Action ended_by, Same<Real> length = 0) {
  if constexpr (records_steps<Sink>) last_row(track, sink).loss += energy;
  using Report = Step<TrackFor<Sink, Real>, RegionOf<Where>, Real>;
  report(world, Report{track, site.index, site.volume, energy, ended_by, length}, sink);
}

/// Deposits what a track has left, at the end of a path of `length` that is not followed.
template<class Sink, class Real, class Where>
HOST_DEVICE Action stop(BasicWorld<Real> const& world, Where const& site,
                        TrackFor<Sink, Real>& track, Sink& sink, Same<Real> length = 0) {
  Real const energy = track.energy;
  track.energy = 0;
  Action const next =
      track.particle == Particle::positron ? action_of<Annihilation>() : Action::none;
  if constexpr (records_steps<Sink>) {
    // After an interaction, it is a part of that step.
    if (is_move(last_row(track, sink).ended_by)) add_row(track, sink, TrackRow::step, next);
    last_row(track, sink).energy = 0;
  }
  deposit(world, site, track, sink, energy, next, length);
  return next;
}

template<class Sink, class Real>
HOST_DEVICE Action escape(BasicWorld<Real> const& world, TrackFor<Sink, Real> const& track,
                          Sink& sink) {
  if constexpr (records_steps<Sink>) last_row(track, sink).placement = no_index;
  tally(world, track, sink, escaped_energy_cell, track_to_quanta(track.energy));
  if (track.particle == Particle::positron) tally(world, track, sink, escaped_positrons_cell, 1);
  return Action::none;
}

/// Whether a track that is new to its volume must be left to the program that reads the steps.
template<class Sink, class Real>
HOST_DEVICE bool is_handed_back(BasicWorld<Real> const& world, TrackFor<Sink, Real> const& track,
                                Sink& sink) {
  if constexpr (records_steps<Sink>) {
    TrackRow& row = last_row(track, sink);
    row.placement = track.placement;
    row.ancestors = track.ancestors;
    return world.hands_back[volume_index(world.geometry, track)] != 0;
  } else {
    return false;
  }
}

/// Gives up on a track that `loops` in a field, or else is stuck.
template<class Sink, class Real>
HOST_DEVICE Action abandon(BasicWorld<Real> const& world, TrackFor<Sink, Real> const& track,
                           Sink& sink, bool loops) {
  double const mass = track.particle == Particle::positron ? 2 * electron_mass<> : 0;
  std::uint64_t const quanta = track_to_quanta(static_cast<double>(track.energy) + mass);
  tally(world, track, sink, lost_energy_cell, quanta);
  sink.count(Counter::lost_tracks);
  if (loops) {
    tally(world, track, sink, looper_energy_cell, quanta);
    sink.add(track.group, loopers_cell, 1);
  }
  return Action::none;
}

}  // namespace shower
