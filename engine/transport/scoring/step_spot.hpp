#pragma once

#include "core/random.hpp"
#include "field/fence.hpp"
#include "geometry/voxels/voxels.hpp"

namespace shower {

/// Where a step's loss lies: for a move, anywhere along its chord. This uses up no random number.
template<class AnyWorld, class AnyStep>
HOST_DEVICE Location spot_of(AnyWorld const& world, AnyStep const& step) {
  Location spot{{step.start, {}}, step.track.ancestors, step.track.placement};
  if (!step.moved) return spot;
  Vec3d const way = aside(world.seed, step.stream) * (step.end - step.start);
  // A chord may cut through other matter, where a field took the track round it.
  if (dot(way, way) < math::square<double>(step.clearance) ||
      safety(world.geometry, step.volume, step.start + way, least_progress) > 0) {
    spot.position = step.start + way;
  }
  return spot;
}

}  // namespace shower
