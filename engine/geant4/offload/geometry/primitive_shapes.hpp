#pragma once

#include <optional>

#include "geant4/offload/geometry/solid_classes.hpp"
#include "geometry/model.hpp"

namespace shower::g4 {

/// None unless it is a solid that the engine has, and is made of no others.
std::optional<model::Shape> primitive_shape(G4VSolid const& solid, SolidClasses& classes);

/// None for a full turn.
std::optional<model::Wedge> wedge_of(double start, double width);

}  // namespace shower::g4
