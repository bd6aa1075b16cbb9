#pragma once

#include "field/propagate.hpp"
#include "transport/scoring/report.hpp"

namespace shower {

/// All that a process's `interact` may read and do. It changes the track's energy and direction
/// itself, and returns what one of the last four functions gives. Each `u` is a uniform number of
/// its own, from which the distance to the next interaction is drawn.
template<class Process, class Sink, class Number>
class Interaction {
 public:
  using Real = Number;
  using Track = TrackFor<Sink, Real>;

  Track& track;
  Rng rng;

  HOST_DEVICE Interaction(BasicWorld<Real> const& world, Track& own, Sink& sink)
      : track(own),
        rng(rng_of(world, own)),
        world_(world),
        sink_(sink),
        site_(site_for<Sink::features.voxels>(world, own)) {}

  [[nodiscard]] HOST_DEVICE BasicPhysicsView<Real> const& physics() const { return world_.physics; }
  [[nodiscard]] HOST_DEVICE BasicMediumTables<Real> const& medium() const { return site_.medium; }
  [[nodiscard]] HOST_DEVICE std::ptrdiff_t medium_index() const {
    return &medium() - physics().media;
  }

  /// The unit vector across the track's direction, at an azimuth in turns.
  [[nodiscard]] HOST_DEVICE Vec3<Real> across(Real azimuth) const {
    return BasicFrame<Real>(track.direction).across(azimuth);
  }

  /// An index of `physics().elements`, by the elements' shares of the cross section.
  [[nodiscard]] HOST_DEVICE std::uint32_t pick_element(Real pick) const {
    auto const particle = static_cast<int>(for_photons ? Particle::photon : track.particle);
    std::uint32_t first = medium().shares[particle];
    if constexpr (further >= 0) {
      first = physics().further[further].shares[medium_index() * particle_count + particle];
    }
    return pick_by_shares(physics(), medium(), first, track.energy, pick);
  }

  /// What the process's `tabulate` gave for an element.
  [[nodiscard]] HOST_DEVICE auto const& table_of(std::uint32_t element) const {
    using Table = decltype(Process::tabulate(1));
    return reinterpret_cast<Table const*>(physics().further[further].tables)[element];
  }

  /// The subshells that can absorb a photon.
  [[nodiscard]] HOST_DEVICE ShellShare const* shells() const {
    return physics().shells + photon_row(physics(), medium(), track.energy).shells;
  }

  /// Leaves some energy on the spot. The track's own is not changed.
  HOST_DEVICE void deposit(Real energy) {
    shower::deposit(world_, site_, track, sink_, energy, action_of<Process>());
  }

  /// Whether an electron that starts here with this energy would leave it all on the spot, as far
  /// as any scorer could tell.
  [[nodiscard]] HOST_DEVICE bool holds(Real energy) const {
    return confines(site_.tables(world_, Particle::electron).at(energy).range);
  }

  /// Counts a secondary that needs no track.
  HOST_DEVICE void count(Particle particle) {
    EXPECT((makes & only(particle)) != 0);
    tally(world_, track, sink_, secondary_cell(first_cell, makes, particle), 1);
  }

  /// Lets an exponential time with this mean pass. That uses up no random number, so that to keep
  /// times changes nothing else.
  HOST_DEVICE void wait([[maybe_unused]] double seconds) {
    if constexpr (records_steps<Sink>) {
      TrackRow& row = last_row(track, sink_);
      row.is_at_rest = true;
      row.extent =
          static_cast<float>(seconds * exponential_deviate(aside(world_.seed, track.stream)));
    } else if constexpr (has_column<Sink, time_column>) {
      if (world_.keeps(time_column))
        track.time += seconds * exponential_deviate(aside(world_.seed, track.stream));
    }
  }

  /// Makes a secondary, of a kind that the process's row `makes`.
  HOST_DEVICE void emit(Particle particle, Real energy, Vec3<Real> direction, Real u) {
    Track child = offspring(particle, energy, direction, u);
    Action const action = launch(child);
    sink_.emit(child, action);
  }

  /// The track ends, and a last secondary takes its place.
  [[nodiscard]] HOST_DEVICE Action becomes(Particle particle, Real energy, Vec3<Real> direction,
                                           Real u) {
    track = offspring(particle, energy, direction, u);
    return launch(track);
  }

  /// A charged track goes on.
  [[nodiscard]] HOST_DEVICE static Action goes_on() {
    static_assert(!for_photons, "a photon needs flies_on");
    return Action::charged_interior;
  }

  /// A photon goes on.
  [[nodiscard]] HOST_DEVICE Action flies_on(Real u) {
    static_assert(for_photons, "a charged track needs goes_on");
    if constexpr (further >= 0) {
      if (track.energy < Real(lowest_table_energy)) return stops();
    }
    track.paths = exponential_deviate<Real>(u);
    return Action::photon_flight;
  }

  /// The track deposits all that it has. A positron then annihilates, so it counts in the yields.
  [[nodiscard]] HOST_DEVICE Action stops() {
    if constexpr (!for_photons) {
      // Only a step may send a track to the queue of annihilation.
      deposit(track.energy);
      track.energy = 0;
      return track.particle == Particle::positron ? Action::charged_interior : Action::none;
    } else {
      return stop(world_, site_, track, sink_);
    }
  }

 private:
  static constexpr int further = ActionTable::index_of<Process> - first_further;
  static constexpr bool for_photons = is_for_photons(action_of<Process>());
  static constexpr Particles makes = Process::row.makes;
  static constexpr std::uint32_t first_cell =
      first_secondary_cell + secondary_kinds_before(ActionTable::index_of<Process>);

  HOST_DEVICE Track offspring(Particle particle, Real energy, Vec3<Real> direction, Real u) {
    count(particle);
    Track child = track;
    child.direction = direction;
    child.particle = particle;
    child.stalls = 0;
    child.energy = energy;
    child.stream = rng.branch();
    child.paths = exponential_deviate<Real>(u);
    child.limits = {};
    if constexpr (has_column<Sink, lineage_column>) {
      child.parent = track.id;
      child.id = child.stream;
    }
    if constexpr (records_steps<Sink>) add_row(child, sink_, TrackRow::secondary);
    return child;
  }

  /// The first action of a secondary.
  HOST_DEVICE Action launch(Track& child) {
    if constexpr (further >= 0 && (makes & only(Particle::photon)) != 0) {
      if (child.particle == Particle::photon && child.energy < Real(lowest_table_energy)) {
        return stop(world_, site_, child, sink_);
      }
    }
    if constexpr ((makes & only(Particle::electron)) != 0) {
      if (child.particle == Particle::electron) return launch_electron(child);
    }
    return first_action(child.particle);
  }

  [[nodiscard]] HOST_DEVICE bool confines(Real range) const {
    return !records_steps<Sink> && range <= Real(final_range) &&
           !is_resolved<Sink>(world_, site_.index, range) &&
           range < clearance_at(world_.geometry, site_.volume, track.position, 2 * range);
  }

  /// One whose first step would certainly be its last, in this volume, is ended here with the same
  /// deposit.
  HOST_DEVICE Action launch_electron(Track& child) {
    Real range = 0;
    if (child.energy > Real(tracking_cut)) {
      auto const start = site_.tables(world_, Particle::electron).at(child.energy);
      range = start.range;
      if (child.paths < range * start.bound || !confines(range)) return Action::charged_interior;
    }
    sink_.count(Counter::charged_steps);
    return stop(world_, site_, child, sink_, range);
  }

  BasicWorld<Real> const& world_;
  Sink& sink_;
  SiteFor<Sink::features.voxels, Real> const site_;
};

}  // namespace shower
