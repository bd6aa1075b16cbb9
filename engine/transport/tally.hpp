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

/// Primary i belongs to group i mod 251, and the spread of the groups gives the errors. A prime
/// number shares out any cycle of particles evenly.
inline constexpr int group_count = 251;

/// Energies are counted in 2^-30 MeV, about a thousandth of an eV.
inline constexpr double quanta_per_mev = 0x1p30;

/// For up to 4 TeV.
HOST_DEVICE std::uint64_t to_quanta(double energy) {
  constexpr double shift = 0x1p52 / quanta_per_mev;
  return math::bit_cast<std::uint64_t>(energy + shift) - math::bit_cast<std::uint64_t>(shift);
}

/// A group's cells are these, then the deposit in each volume.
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
  first_volume_cell
};

enum class Counter { charged_steps, photon_steps, recoveries, lost_tracks };

inline constexpr int counter_count = static_cast<int>(Counter::lost_tracks) + 1;

template<class Sink>
HOST_DEVICE void deposit(Sink& sink, Track const& track, std::uint32_t volume, double energy) {
  sink.add(track.group, first_volume_cell + volume, to_quanta(energy));
}

template<class Sink>
HOST_DEVICE Action escape(Sink& sink, Track const& track) {
  sink.add(track.group, escaped_energy_cell, to_quanta(track.energy));
  if (track.particle == Particle::positron) sink.add(track.group, escaped_positrons_cell, 1);
  return Action::none;
}

/// Gives up on a track that loops or is stuck.
template<class Sink>
HOST_DEVICE Action abandon(Sink& sink, Track const& track) {
  double const mass = track.particle == Particle::positron ? 2 * electron_mass<> : 0;
  sink.add(track.group, lost_energy_cell, to_quanta(track.energy + mass));
  sink.count(Counter::lost_tracks);
  return Action::none;
}

}  // namespace shower
