#pragma once

#include <cstdint>

#include "core/groups.hpp"
#include "core/math.hpp"
#include "transport/track.hpp"

/// Tallies are integers, so that their sums do not depend on the order of addition.
namespace shower {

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

constexpr std::uint32_t count_of(Particles set) {
  std::uint32_t count = 0;
  for (int i = 0; i < particle_count; ++i) count += set >> i & 1;
  return count;
}

/// How many kinds of secondary the actions before this one make.
constexpr std::uint32_t secondary_kinds_before(int action) {
  std::uint32_t count = 0;
  for (int i = 0; i < action; ++i) count += count_of(action_rows[i].makes);
  return count;
}

/// A group's cells are these, then the deposit in each volume and each label of a phantom, then the
/// bins of the named scorers.
enum Cell : std::uint32_t {
  escaped_energy_cell,
  escaped_positrons_cell,
  lost_energy_cell,
  first_secondary_cell,  ///< For each process, one for each kind that it makes.
  // The rest are not in the digest. The secondaries of Geant4's other processes, by `Particle`.
  other_secondaries_cell = first_secondary_cell + secondary_kinds_before(action_count),
  // These explain the others.
  looper_energy_cell = other_secondaries_cell + particle_count,
  loopers_cell,
  overlaps_cell,
  spectrum_energy_cell,  ///< Of the primaries, where each has its own.
  first_volume_cell
};

/// `first` is the process's first cell, and `makes` its row's.
constexpr std::uint32_t secondary_cell(std::uint32_t first, Particles makes, Particle particle) {
  return (makes & only(particle)) != 0 ? first + count_of(makes & (only(particle) - 1))
                                       : other_secondaries_cell + static_cast<int>(particle);
}

constexpr std::uint32_t secondary_cell(Action process, Particle particle) {
  return secondary_cell(first_secondary_cell + secondary_kinds_before(static_cast<int>(process)),
                        row_of(process).makes, particle);
}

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
      cell == escaped_positrons_cell || (cell >= first_secondary_cell && cell < looper_energy_cell);
  return weighted(amount, counts ? weight * quanta_per_weighted_track : weight);
}

enum class Counter { charged_steps, photon_steps, recoveries, lost_tracks };

inline constexpr int counter_count = static_cast<int>(Counter::lost_tracks) + 1;

}  // namespace shower
