#pragma once

#include "geometry/navigation/touchables.hpp"
#include "geometry/voxels/voxel_grid.hpp"
#include "transport/scoring/scorer.hpp"
#include "transport/scoring/step_spot.hpp"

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
};

struct DoseMesh {
  static constexpr ScorerRow row{.family = dose_scoring};

  /// Whether it matters to the mesh where along this length some energy is deposited.
  template<class AnyWorld>
  HOST_DEVICE static bool resolves(AnyWorld const& world, std::uint32_t /*tally*/, double length) {
    return length * max_component(world.dose.grid.inverse) > 0.1;
  }

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    std::uint64_t const quanta = to_quanta(step.loss);
    if (quanta == 0) return;
    std::uint32_t const cell = out.world.dose.cell_of(out.world.geometry, spot_of(out.world, step));
    if (cell != no_index) out.sink.dose(cell, out.with_weight(quanta));
  }
};

}  // namespace shower
