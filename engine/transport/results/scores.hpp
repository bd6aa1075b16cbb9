#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/particle.hpp"
#include "geometry/voxels/voxel_grid.hpp"

namespace shower {

/// A mean over primaries and its standard error, which one primary or event alone does not give.
struct Estimate {
  double mean = 0;
  std::optional<double> sem;
  /// For events that ran in several passes: the part of `sem` that another seed would show.
  std::optional<double> seed_sem{};

  /// `factor` is not negative.
  [[nodiscard]] Estimate times(double factor) const {
    auto const scaled = [&](auto error) { return error ? std::optional(*error * factor) : error; };
    return {mean * factor, scaled(sem), scaled(seed_sem)};
  }
};

/// MeV in so many grams, as a dose. Where there is no matter it is 0.
inline Estimate in_gray(Estimate const& energy, double mass) {
  return energy.times(mass > 0 ? 1.602176634e-10 / mass : 0);
}

/// In gray per primary, for each cell.
struct DoseMap {
  VoxelGrid grid;
  std::vector<float> dose;
  std::vector<float> uncertainty;  ///< The standard error. NaN after a single batch.
};

/// The physics result of a run. Nothing here depends on how or where it ran.
struct Scores {
  std::uint64_t primaries = 0;
  std::string digest;

  Estimate total_deposit;
  Estimate escaped_energy;
  std::map<std::string, Estimate> deposit_by_material;
  std::map<std::string, Estimate> deposit_by_volume;
  double escaped_positrons = 0;                        ///< Per primary.
  std::array<Estimate, particle_count> secondaries{};  ///< By `Particle`.
  std::map<std::string, Estimate> secondaries_by_process;

  // A map of maps would crash Clang 15's HIP compiler.
  struct Named {
    std::string_view scorer;
    std::map<std::string, Estimate> bins;
  };
  std::vector<Named> named{};

  // Degrees of freedom of the errors above.
  int sem_freedom = 0;
  int seed_sem_freedom = 0;

  // Totals over the run. Energies count with the events' weights, scaled to a mean of 1.
  std::uint64_t charged_steps = 0;
  std::uint64_t photon_steps = 0;
  std::uint64_t lost_tracks = 0;
  double lost_energy = 0;
  /// Crossings that left a track in the same volume, or that `overlap_crossings` counts.
  std::uint64_t recoveries = 0;

  /// The largest violation of energy conservation by any group of primaries, in MeV. Up to 251
  /// primaries of a gun, each is a group of its own.
  double worst_energy_imbalance = 0;

  /// Those of the lost tracks that were circling in a field.
  std::uint64_t looper_tracks = 0;
  double looper_energy = 0;
  /// Crossings that left a track well past the surface of some other volume.
  std::uint64_t overlap_crossings = 0;
  double primary_energy = 0;  ///< Kinetic, of all the primaries.

  // In gray per primary.
  std::map<std::string, Estimate> dose_by_material{};  ///< In the phantom.
  std::vector<Estimate> depth_dose{};                  ///< In each plane of the mesh.
  std::shared_ptr<DoseMap const> dose_map{};
  std::uint64_t dose_batches = 0;
};

}  // namespace shower
