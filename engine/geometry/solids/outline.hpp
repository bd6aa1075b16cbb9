#pragma once

#include <utility>
#include <vector>

#include "geometry/model.hpp"
#include "geometry/solids/solids.hpp"

/// Set-up of the polygons of polycones, polyhedra and extrusions.
namespace shower {

/// The polygon in the navigator's sense, without repeated corners, and without spikes of no area:
/// their two sides would be surfaces of nothing.
std::vector<model::Corner> anticlockwise(std::vector<model::Corner> const& outline);

/// The least and the greatest coordinates.
std::pair<model::Corner, model::Corner> extent(std::vector<model::Corner> const& outline);

/// What becomes of the edges at r = 0, which bound nothing once they are turned about z.
enum class Axis { kept, skipped };

Range add_edges(std::vector<model::Corner> const& outline, Axis axis, std::vector<Edge>& edges);

}  // namespace shower
