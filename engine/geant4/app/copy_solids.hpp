#pragma once

#include <G4VSolid.hh>

#include "geometry/model.hpp"

namespace shower::g4 {

/// Geant4's form of the solid of a slice or a parameterised copy. Null if it is of no such kind.
G4VSolid* make_copy_solid(model::Solid const& solid);

}  // namespace shower::g4
