#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace shower {

/// A mean over primaries and its standard error, which one primary alone does not give.
struct Estimate {
  double mean = 0;
  std::optional<double> sem;
};

/// The physics result of a run. Nothing here depends on how or where it ran.
struct Scores {
  std::uint64_t primaries = 0;
  std::string digest;

  Estimate total_deposit;
  Estimate escaped_energy;
  std::map<std::string, Estimate> deposit_by_material;
  std::map<std::string, Estimate> deposit_by_volume;
  double escaped_positrons = 0;           ///< Per primary.
  std::array<Estimate, 3> secondaries{};  ///< By `Particle`.
  std::map<std::string, Estimate> secondaries_by_process;

  // Totals over the run.
  std::uint64_t charged_steps = 0;
  std::uint64_t photon_steps = 0;
  std::uint64_t lost_tracks = 0;
  double lost_energy = 0;
  /// Crossings that left a track in the same volume, or that `overlap_crossings` counts.
  std::uint64_t recoveries = 0;

  /// The largest violation of energy conservation by any group of primaries, in MeV. Up to 251
  /// primaries, each is a group of its own.
  double worst_energy_imbalance = 0;

  /// Those of the lost tracks that were circling in a field.
  std::uint64_t looper_tracks = 0;
  double looper_energy = 0;
  /// Crossings that left a track well past the surface of some other volume.
  std::uint64_t overlap_crossings = 0;
  double primary_energy = 0;  ///< Kinetic, of all the primaries.
};

}  // namespace shower
