#pragma once

#include "geant4/offload/exported_detector.hpp"

namespace shower::g4 {

/// Reads all that lies in a world from Geant4's objects. Throws `InputError`, naming the volume or
/// the solid, if the engine cannot take it.
ExportedDetector read_volume_tree(G4VPhysicalVolume& world);

}  // namespace shower::g4
