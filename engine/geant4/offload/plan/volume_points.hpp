#pragma once

#include "geometry/geometry.hpp"

/// Where a detector's volumes lie in the world, without expanding its tree.
namespace shower::g4 {

/// By volume: random points of its own matter, in any of its touchables. They are the same every
/// time. For a volume that is too thin to hit, they are in the box around it.
std::vector<std::vector<Vec3d>> points_in(model::Detector const& detector,
                                          Geometry const& geometry);

/// A box around all the touchables of the chosen volumes.
Bounds bounds_around(model::Detector const& detector, Geometry const& geometry,
                     std::vector<bool> const& chosen);

/// By volume: whether its own matter may reach into one of the boxes.
std::vector<bool> volumes_near(model::Detector const& detector, Geometry const& geometry,
                               std::vector<Bounds> const& boxes);

}  // namespace shower::g4
