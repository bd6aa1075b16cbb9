#pragma once

#include "geometry/touchables.hpp"
#include "geometry/voxel_grid.hpp"

namespace shower {

/// A grid whose cells sum the energy deposited in them. Its faces are no boundaries.
struct DoseView {
  VoxelGrid grid;
  /// The grid lies in this volume's frame and takes the deposits within it, or else in the world's.
  std::uint32_t volume = no_index;
  std::uint64_t* cells = nullptr;  ///< Null if there is no mesh. All workers share them.

  /// The cell for a deposit at `location`, or `no_index`.
  [[nodiscard]] HOST_DEVICE std::uint32_t cell_of(GeometryView const& geometry,
                                                  Location const& location) const {
    if (volume == no_index)
      return grid.find(pose_of(geometry, location).point_out(location.position));
    // A volume comes after all that it holds.
    Location at = location;
    while (volume_index(geometry, at) < volume) go_up(geometry, at);
    return volume_index(geometry, at) == volume ? grid.find(at.position) : no_index;
  }

  /// Whether it matters to the mesh where along this length some energy is deposited.
  [[nodiscard]] HOST_DEVICE bool resolves(double length) const {
    return cells != nullptr && length * max_component(grid.inverse) > 0.1;
  }
};

}  // namespace shower
