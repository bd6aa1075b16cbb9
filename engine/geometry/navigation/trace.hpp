#pragma once

#include <cstddef>
#include <vector>

#include "core/vec3.hpp"

namespace shower {

class Geometry;

struct Segment {
  std::size_t volume = 0;  ///< Index in `model::Detector::volumes`.
  double length = 0;
};

/// The volumes along a straight line, up to the edge of the world. `direction` is a unit vector.
std::vector<Segment> trace(Geometry const& geometry, Vec3d origin, Vec3d direction);

}  // namespace shower
