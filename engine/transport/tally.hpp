#pragma once

#include <cstdint>

#include "core/math.hpp"
#include "transport/track.hpp"

/// Tallies are integers, so that their sums do not depend on the order of addition.
///
/// Transport reports to a `Sink`, which a backend provides:
/// - `add(group, cell, amount)` adds to one cell of a group's tallies;
/// - `count(counter)` counts one;
/// - `emit(track, action)` takes a new track.
namespace shower {

/// A sink for a world that `is_extended`. Transport has no code for such worlds with any other.
/// `hit(track, volume, amount)` is told of each deposit, to keep it for the track's event.
template<class Sink>
concept ExtendedSink = requires(Sink* sink, Track track) {
  sink->hit(track, 0, 0);
};

/// An `ExtendedSink` that also serves a world with a phantom, a dose mesh or Rayleigh scattering.
/// `dose(location, amount)` is told where each deposit is.
template<class Sink>
concept DosimetrySink = requires(Sink* sink, Location location) {
  sink->dose(location, 0);
};

/// One whose world has no `LocalField`, so that the code for maps is left out.
template<class Sink>
concept UniformFieldSink = Sink::uniform_field;

/// A sink that is told the true length of each charged step in matter.
template<class Sink>
concept MeasuringSink = requires(Sink* sink) {
  sink->travel(0.0);
};

/// The spread between groups of primaries gives the errors. A gun's primary i belongs to group
/// i mod 251: a prime number shares out any cycle of particles evenly. An event of a file belongs
/// to one group whole (`EventDealer`).
inline constexpr int group_count = 251;

/// Energies are counted in 2^-30 MeV, about a thousandth of an eV.
inline constexpr double quanta_per_mev = 0x1p30;

/// For up to 4 TeV.
HOST_DEVICE std::uint64_t to_quanta(double energy) {
  constexpr double shift = 0x1p52 / quanta_per_mev;
  return math::bit_cast<std::uint64_t>(energy + shift) - math::bit_cast<std::uint64_t>(shift);
}

/// For any track.
HOST_DEVICE std::uint64_t track_to_quanta(double energy) {
  return energy < 0x1p22 ? to_quanta(energy) : static_cast<std::uint64_t>(energy * quanta_per_mev);
}

/// A group's cells are these, then the deposit in each volume and each label of a phantom.
enum Cell : std::uint32_t {
  escaped_energy_cell,
  escaped_positrons_cell,
  lost_energy_cell,
  // The secondaries of each process.
  bremsstrahlung_cell,
  ionisation_cell,
  annihilation_cell,
  compton_cell,
  photoelectric_cell,
  pair_production_cell,
  // The rest are not in the digest. The secondaries of Geant4's other processes, by `Particle`.
  other_electrons_cell,
  other_positrons_cell,
  other_photons_cell,
  // These explain the others.
  looper_energy_cell,
  loopers_cell,
  overlaps_cell,
  spectrum_energy_cell,  ///< Of the primaries, where each has its own.
  first_volume_cell
};

/// Where events have weights, a cell that counts tracks does so in these parts of one.
inline constexpr double quanta_per_weighted_track = 0x1p24;

/// What an event adds in place of `amount`, in two's complement. `weight` is over the largest.
HOST_DEVICE std::uint64_t weighted(std::uint64_t amount, double weight) {
  double const product = static_cast<double>(amount) * weight;
  return static_cast<std::int64_t>(product < 0 ? product - 0.5 : product + 0.5);
}

/// The same for any cell. Those that count faults take no weight.
HOST_DEVICE std::uint64_t weighted(std::uint32_t cell, std::uint64_t amount, double weight) {
  if (cell == loopers_cell || cell == overlaps_cell) return amount;
  bool const counts =
      cell == escaped_positrons_cell || (cell >= bremsstrahlung_cell && cell <= other_photons_cell);
  return weighted(amount, counts ? weight * quanta_per_weighted_track : weight);
}

enum class Counter { charged_steps, photon_steps, recoveries, lost_tracks };

inline constexpr int counter_count = static_cast<int>(Counter::lost_tracks) + 1;

/// `spot` is in the frame of the track's volume.
template<class Sink, class Real>
HOST_DEVICE void deposit_at(Sink& sink, BasicTrack<Real> const& track, std::uint32_t volume,
                            Same<Real> energy, Vec3d spot) {
  sink.add(track.group, first_volume_cell + volume, to_quanta(energy));
  if constexpr (ExtendedSink<Sink>) sink.hit(track, volume, to_quanta(energy));
  if constexpr (DosimetrySink<Sink>) {
    sink.dose({{spot, {}}, track.ancestors, track.placement}, to_quanta(energy));
  }
}

template<class Sink, class Real>
HOST_DEVICE void deposit(Sink& sink, BasicTrack<Real> const& track, std::uint32_t volume,
                         Same<Real> energy) {
  deposit_at(sink, track, volume, energy, track.position);
}

template<class Sink, class Real>
HOST_DEVICE Action escape(Sink& sink, BasicTrack<Real> const& track) {
  sink.add(track.group, escaped_energy_cell, track_to_quanta(track.energy));
  if (track.particle == Particle::positron) sink.add(track.group, escaped_positrons_cell, 1);
  return Action::none;
}

/// Gives up on a track that loops in a field, or else is stuck.
template<class Sink, class Real>
HOST_DEVICE Action abandon(Sink& sink, BasicTrack<Real> const& track, bool loops = false) {
  double const mass = track.particle == Particle::positron ? 2 * electron_mass<> : 0;
  std::uint64_t const quanta = track_to_quanta(static_cast<double>(track.energy) + mass);
  sink.add(track.group, lost_energy_cell, quanta);
  sink.count(Counter::lost_tracks);
  if (loops) {
    sink.add(track.group, looper_energy_cell, quanta);
    sink.add(track.group, loopers_cell, 1);
  }
  return Action::none;
}

}  // namespace shower
