#pragma once

#include <G4LogicalVolume.hh>
#include <G4VPhysicalVolume.hh>
#include <vector>

#include "geometry/model.hpp"

namespace shower::g4 {

/// The running Geant4's geometry, with its cuts and sensitive volumes, as the engine takes it.
/// Each volume's daughters are in the order of `daughter_at`.
struct ExportedDetector {
  model::Detector detector;
  G4VPhysicalVolume* world = nullptr;
  std::vector<G4LogicalVolume*> logical;  ///< By volume. Copies that differ share one.
  std::vector<G4Material const*> materials;
  double skew = 0;  ///< How far Geant4's worst rotation is from being one.
};

/// Reads the closed geometry, and checks the reading against Geant4's navigator. Not while this
/// thread has a track in flight. Throws `InputError`, naming the volume or the solid, if the engine
/// cannot take it or has misread it.
ExportedDetector export_detector();

}  // namespace shower::g4
