#pragma once

#include <G4VPhysicalVolume.hh>

#include "geant4/offload/geometry/solid_reader.hpp"

namespace shower::g4 {

/// The solid of one copy of a replica, in the copy's frame, which `place` takes to the mother's.
/// Geant4's navigator never asks the replica's own solid: a copy is all of the mother that lies in
/// its range of one coordinate. No point of the mother is as far as `reach` from its origin.
std::size_t slice_of(Body const& mother, double reach, G4VPhysicalVolume const& replica, int copy,
                     model::Transform const& place, ShapeList& shapes);

}  // namespace shower::g4
