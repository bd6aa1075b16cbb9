#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/particle.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

inline constexpr double min_primary_energy = 1 * units::keV;
inline constexpr double max_primary_energy = 1 * units::TeV;

/// A particle gun.
struct Beam {
  std::vector<Particle> particles;  ///< Cycled from primary to primary.
  double energy = 0;                ///< Kinetic.
  Vec3d position{0, 0, 0};
  std::optional<Vec3d> direction;  ///< Of any length but 0. None for isotropic.
  std::uint64_t per_event = 1;
  std::uint64_t events = 1;

  [[nodiscard]] std::uint64_t primaries() const { return per_event * events; }
};

struct PhysicsOptions {
  bool msc = true;
  bool fluctuations = true;
  std::optional<double> range_cut;  ///< If given, it replaces the cuts of every volume.
};

/// Everything but the detector that the tallies depend on.
struct Problem {
  Beam beam;
  Vec3d field{0, 0, 0};  ///< Uniform, in tesla.
  PhysicsOptions physics;
  std::uint64_t seed = 1;
};

}  // namespace shower
