#pragma once

#include "core/error.hpp"
#include "geant4/offload/geometry/exported_detector.hpp"

namespace shower::g4 {

struct Misreading : InputError {
  Misreading(InputError const& error, G4VPhysicalVolume const* of)
      : InputError(error), physical(of) {}

  G4VPhysicalVolume const* physical;
};

/// Traces random rays with Geant4's navigator and with the engine's. Throws `Misreading` if the two
/// disagree about a solid, a place or a material. An overlap is no disagreement.
void check_rays(ExportedDetector const& exported);

}  // namespace shower::g4
