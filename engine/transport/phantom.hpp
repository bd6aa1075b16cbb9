#pragma once

#include "geometry/voxels/voxels.hpp"
#include "physics/tables/tables.hpp"

namespace shower {

/// A voxel phantom, as transport reads it. Each label has a medium and a tally of its own, which
/// follow those of the volumes.
struct PhantomView {
  VoxelView voxels;
  std::uint32_t first_medium = 0;
  std::uint32_t first_tally = no_index;
  /// For each cell of `PhotonGrid`, a bound on the total cross section in any voxel.
  float const* majorants = nullptr;

  /// The volume that a tally's deposits are in.
  [[nodiscard]] HOST_DEVICE std::uint32_t volume_of(std::uint32_t tally) const {
    return tally < first_tally ? tally : voxels.volume;
  }

  template<class Real>
  [[nodiscard]] HOST_DEVICE Real majorant(Real energy) const {
    return majorants[PhotonGrid::cell(energy) - PhotonGrid::octave(first_octave)];
  }
};

}  // namespace shower
