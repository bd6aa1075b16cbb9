#pragma once

#include "physics/tables/tables.hpp"

namespace shower {

/// Offsets are what a cell of `PhotonGrid` needs added to become the index of a value.
struct VolumeMajorant {
  std::int32_t all;  ///< For the volume with all that is placed in it.
  std::int32_t own;  ///< For its own matter.
  bool sparse;       ///< The first is much the higher.
  bool is_hall;      ///< Sparse, with one daughter: past that lies a gap for certain.
  /// It is convex, or a flight under its bound would climb to a volume that is.
  bool is_closed;
};

/// `Majorants`, as transport reads them.
struct MajorantsView {
  VolumeMajorant const* volumes = nullptr;
  float const* values = nullptr;

  template<class Real>
  [[nodiscard]] HOST_DEVICE Real at(std::uint32_t volume, bool own, Real energy) const {
    return values[(own ? volumes[volume].own : volumes[volume].all) + PhotonGrid::cell(energy)];
  }
};

}  // namespace shower
