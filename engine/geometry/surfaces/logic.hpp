#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "geometry/surfaces/regions.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower::surfaces {

/// A `Cell` while it is being built. With no faces and no holes it is all of space.
struct Logic {
  std::vector<Face> faces{};
  std::vector<Logic> holes{};
  std::optional<Bounds> bounds{};
};

Logic operator!(Logic logic);
void operator&=(Logic& first, Logic second);
Logic operator|(Logic first, Logic second);

/// Gives the logic for dot(normal, point) <= offset in a polygon's plane, where `normal` is a unit.
using HalfPlane = std::function<Logic(model::Corner normal, double offset)>;

/// A simple anticlockwise polygon as logic over the half planes of its own edges, each used once
/// (Dobkin, Guibas, Hershberger and Snoeyink, 1988). Cutting it into convex parts would add faces
/// within it, at which the safety would vanish.
Logic polygon_logic(std::vector<model::Corner> const& corners, HalfPlane const& half_plane);

}  // namespace shower::surfaces
