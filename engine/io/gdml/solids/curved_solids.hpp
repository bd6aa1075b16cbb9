#pragma once

#include "io/gdml/solids/dimensions.hpp"

/// Readers of spheres, tori, and the solids with one or two quadric faces.
namespace shower::gdml {

model::Shape read_sphere(Dimensions const& sphere);
model::Shape read_orb(Dimensions const& orb);
model::Shape read_torus(Dimensions const& torus);
model::Shape read_cut_tube(Dimensions const& tube);
model::Shape read_eltube(Dimensions const& eltube);
model::Shape read_ellipsoid(Dimensions const& ellipsoid);
model::Shape read_elcone(Dimensions const& elcone);
model::Shape read_paraboloid(Dimensions const& paraboloid);
model::Shape read_hype(Dimensions const& hype);

}  // namespace shower::gdml
