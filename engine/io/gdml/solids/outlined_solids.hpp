#pragma once

#include "io/gdml/solids/dimensions.hpp"

/// Readers of the solids that are a polygon, turned about z or drawn along it.
namespace shower::gdml {

model::Shape read_polycone(Dimensions const& polycone);
model::Shape read_generic_polycone(Dimensions const& polycone);
model::Shape read_polyhedra(Dimensions const& polyhedra);
model::Shape read_generic_polyhedra(Dimensions const& polyhedra);
model::Shape read_xtru(Dimensions const& xtru);

}  // namespace shower::gdml
