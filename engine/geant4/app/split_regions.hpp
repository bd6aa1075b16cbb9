#pragma once

class G4LogicalVolume;

namespace shower::g4 {

/// Geant4 walks a region's expanded tree once for each material, which takes minutes in a detector
/// of millions of touchables. It stops at other regions. So this moves large volumes into further
/// regions with the same cuts, which changes no result. Call it once the cuts are set.
void split_regions(G4LogicalVolume& world);

}  // namespace shower::g4
