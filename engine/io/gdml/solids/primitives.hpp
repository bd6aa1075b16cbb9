#pragma once

#include "io/gdml/solids/dimensions.hpp"

namespace shower::gdml {

/// Reads a solid that refers to no other, and checks its dimensions. Refuses an unknown tag.
model::Shape read_primitive(Element element, Defines& defines);

// Spheres, tori, and the solids with one or two quadric faces.
model::Shape read_sphere(Dimensions const& sphere);
model::Shape read_orb(Dimensions const& orb);
model::Shape read_torus(Dimensions const& torus);
model::Shape read_cut_tube(Dimensions const& tube);
model::Shape read_eltube(Dimensions const& eltube);
model::Shape read_ellipsoid(Dimensions const& ellipsoid);
model::Shape read_elcone(Dimensions const& elcone);
model::Shape read_paraboloid(Dimensions const& paraboloid);
model::Shape read_hype(Dimensions const& hype);

// The solids that are a polygon, turned about z or drawn along it.
model::Shape read_polycone(Dimensions const& polycone);
model::Shape read_generic_polycone(Dimensions const& polycone);
model::Shape read_polyhedra(Dimensions const& polyhedra);
model::Shape read_generic_polyhedra(Dimensions const& polyhedra);
model::Shape read_xtru(Dimensions const& xtru);

/// The solid between two quadrilaterals, whose sides may be twisted.
model::Shape read_arb8(Dimensions const& arb8);
model::Shape read_tessellated(Dimensions const& tessellated);

}  // namespace shower::gdml
