#pragma once

#include <G4LogicalVolume.hh>
#include <G4NavigationHistory.hh>
#include <G4VPhysicalVolume.hh>

/// The daughters that the engine sees, for which each copy of a repeated volume counts.
namespace shower::g4 {

struct Daughter {
  G4VPhysicalVolume* physical;
  int copy;

  bool operator==(Daughter const&) const = default;
};

std::size_t daughter_count(G4LogicalVolume const& mother);
Daughter daughter_at(G4LogicalVolume const& mother, std::size_t place);

/// Goes down into a daughter of the history's last volume, as Geant4's navigator does. A repeated
/// volume is moved to that copy, and takes its solid and material. Not while a track is in flight.
void enter(G4NavigationHistory& history, Daughter const& daughter);

}  // namespace shower::g4
