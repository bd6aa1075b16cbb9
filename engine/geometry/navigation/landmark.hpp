#pragma once

#include "geometry/geometry.hpp"

namespace shower {

/// A point of a volume's solid, in its own frame, that tells where it is. That is the origin where
/// it lies well within the solid. A ring, a sector or a shifted solid gets a point in its middle.
Vec3d landmark_of(model::Detector const& detector, Geometry const& geometry, std::size_t volume);

}  // namespace shower
