#pragma once

#include <vector>

#include "geant4/offload/geometry/daughters.hpp"

namespace shower::g4 {

/// In the world's frame, and Geant4's units.
struct AimedRay {
  G4ThreeVector origin;
  G4ThreeVector direction;
  double length = 0;
};

/// Random rays that start in Geant4's volumes, however small or deep, and are about as long as
/// those are large. Each logical volume gets some, and so does each placement or copy unless there
/// are thousands. They are the same every time.
std::vector<AimedRay> aim_rays(G4VPhysicalVolume& world);

}  // namespace shower::g4
