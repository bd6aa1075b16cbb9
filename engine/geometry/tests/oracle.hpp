#pragma once

#include <cstddef>
#include <optional>

#include "geometry/model.hpp"

/// Where a point is, by brute force and from the model alone: it shares no code with the navigator.
namespace shower::oracle {

bool contains(model::Detector const& detector, std::size_t solid, Vec3d point);

/// The deepest volume that holds a point of the world's frame. Of siblings, the last counts.
std::optional<std::size_t> volume_at(model::Detector const& detector, Vec3d point);

}  // namespace shower::oracle
