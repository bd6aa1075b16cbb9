#pragma once

#include <G4VPhysicalVolume.hh>

#include "geometry/model.hpp"
#include "io/input/input.hpp"

namespace shower::g4 {

/// Has Geant4 read the input's geometry, of which `detector` is the engine's reading. The solids
/// that stand in there get the facets by which Geant4 would draw them. Throws `InputError`.
G4VPhysicalVolume& read_world(Input const& input, model::Detector& detector);

}  // namespace shower::g4
