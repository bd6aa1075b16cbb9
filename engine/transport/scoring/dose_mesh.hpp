#pragma once

#include "core/random.hpp"
#include "field/fence.hpp"
#include "geometry/navigation/touchables.hpp"
#include "geometry/voxels/voxel_grid.hpp"
#include "geometry/voxels/voxels.hpp"
#include "transport/scoring/scorer.hpp"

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
  static constexpr ScorerRow row{.level = Scoring::hits_and_dose};

  /// Whether it matters to the mesh where along this length some energy is deposited.
  template<class AnyWorld>
  HOST_DEVICE static bool resolves(AnyWorld const& world, double length) {
    return length * max_component(world.dose.grid.inverse) > 0.1;
  }

  template<class AnyStep, class Out>
  HOST_DEVICE static void score(AnyStep const& step, Out& out) {
    std::uint64_t const quanta = to_quanta(step.loss);
    if (quanta == 0) return;
    Vec3d const spot = step.moved ? spot_along(out.world, step) : step.start;
    std::uint32_t const cell = out.world.dose.cell_of(
        out.world.geometry, {{spot, {}}, step.track.ancestors, step.track.placement});
    if (cell != no_index) out.sink.dose(cell, out.with_weight(quanta));
  }

  /// A move's loss lies anywhere along its chord. This uses up no random number.
  template<class AnyWorld, class AnyStep>
  HOST_DEVICE static Vec3d spot_along(AnyWorld const& world, AnyStep const& step) {
    std::uint64_t stream = step.stream;
    auto const bits = static_cast<std::uint32_t>(Rng(~world.seed, 0, stream).branch());
    Vec3d const way = to_uniform(bits) * (step.end - step.start);
    // A chord may cut through other matter, where a field took the track round it.
    bool const is_inside =
        dot(way, way) < math::square<double>(step.clearance) ||
        safety(world.geometry, step.volume, step.start + way, least_progress) > 0;
    return is_inside ? step.start + way : step.start;
  }
};

}  // namespace shower
