#pragma once

#include "geant4/offload/geometry/exported_detector.hpp"

namespace shower::g4 {

/// Reads all that lies in a world from Geant4's objects, and leaves gaps for what the engine cannot
/// take. Throws `InputError` if that is the world itself.
ExportedDetector read_volume_tree(G4VPhysicalVolume& world, Omissions const& omitted = {});

}  // namespace shower::g4
