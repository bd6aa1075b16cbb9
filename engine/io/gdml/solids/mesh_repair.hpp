#pragma once

#include "geometry/model.hpp"

namespace shower::gdml {

/// Makes every edge belong to an even number of triangles, without which a point would be inside
/// or outside by the direction in which it looks. Joins vertices that all but meet across a crack,
/// drops triangles with a repeated vertex, and patches the holes that remain. Returns the area of
/// the patches, as a share of that of the rest.
double close_mesh(model::Mesh& mesh);

/// Unlike a mesh of several parts. Geant4 loses its way in those where they touch.
bool is_one_closed_surface(model::Mesh const& mesh);

}  // namespace shower::gdml
