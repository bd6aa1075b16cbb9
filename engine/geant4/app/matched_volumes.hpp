#pragma once

#include <G4LogicalVolume.hh>
#include <vector>

#include "geometry/model.hpp"

namespace shower::g4 {

struct MatchedVolume {
  G4LogicalVolume* logical;
  std::size_t index;  ///< In the detector.
  bool in_field;
};

/// Goes down Geant4's tree and the engine's together, and gives the volumes in use, the world
/// first. Geant4 has one region and one field for each logical volume, so one that needs two is
/// copied. Divisions, and the other repeated volumes that Geant4 gets wrong, become plain
/// placements. `field_roots` is by volume. Throws `std::runtime_error` if the trees differ.
std::vector<MatchedVolume> match_volumes(G4LogicalVolume& world, model::Detector const& detector,
                                         std::vector<bool> const& field_roots);

}  // namespace shower::g4
