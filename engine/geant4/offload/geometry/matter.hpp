#pragma once

#include <G4LogicalVolume.hh>
#include <G4Material.hh>

#include "geometry/model.hpp"

namespace shower::g4 {

/// With the mean excitation energy and the density effect that Geant4's tables have.
Material material_of(G4Material const& material);

/// Those of the volume's region.
model::RangeCuts cuts_of(G4LogicalVolume const& logical);

}  // namespace shower::g4
