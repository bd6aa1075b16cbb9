#pragma once

#include <G4LogicalVolume.hh>
#include <G4VPhysicalVolume.hh>
#include <vector>

#include "geometry/model.hpp"

namespace shower::g4 {

/// The running Geant4's geometry, with its cuts and sensitive volumes, as the engine takes it.
struct ExportedDetector {
  model::Detector detector;
  G4VPhysicalVolume* world;
  std::vector<G4LogicalVolume*> logical;  ///< By volume. Copies that differ in shape share one.
};

/// Throws `InputError`, naming the volume or the solid, if the engine cannot take it.
ExportedDetector export_detector();

/// One of the daughters that the engine sees, for which each copy of a replica counts.
struct Daughter {
  G4VPhysicalVolume* physical;
  int copy;
};

Daughter daughter_at(G4LogicalVolume const& mother, std::size_t place);

}  // namespace shower::g4
