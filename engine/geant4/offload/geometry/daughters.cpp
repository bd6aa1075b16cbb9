#include "geant4/offload/geometry/daughters.hpp"

#include <G4ReplicaNavigation.hh>
#include <G4TouchableHistory.hh>
#include <G4VDivisionParameterisation.hh>
#include <G4VPVParameterisation.hh>
#include <G4VSolid.hh>

namespace shower::g4 {
namespace {

/// Geant4 allows a replica, a division or a parameterisation no sibling.
G4VPhysicalVolume* repeated_daughter(G4LogicalVolume const& mother) {
  bool const repeats = mother.GetNoDaughters() == 1 && mother.GetDaughter(0)->IsReplicated();
  return repeats ? mother.GetDaughter(0) : nullptr;
}

}  // namespace

std::size_t daughter_count(G4LogicalVolume const& mother) {
  G4VPhysicalVolume const* const repeated = repeated_daughter(mother);
  return repeated != nullptr ? repeated->GetMultiplicity() : mother.GetNoDaughters();
}

Daughter daughter_at(G4LogicalVolume const& mother, std::size_t place) {
  if (auto* const repeated = repeated_daughter(mother)) return {repeated, static_cast<int>(place)};
  G4VPhysicalVolume* const physical = mother.GetDaughter(place);
  return {physical, physical->GetCopyNo()};
}

void enter(G4NavigationHistory& history, Daughter const& daughter) {
  auto const [physical, copy] = daughter;
  if (G4VPVParameterisation* const rule = physical->GetParameterisation()) {
    G4VSolid* const solid = rule->ComputeSolid(copy, physical);
    solid->ComputeDimensions(rule, copy, physical);
    if (dynamic_cast<G4VDivisionParameterisation*>(rule) != nullptr) {
      // All divisions share one matrix, which Geant4 11.4 turns further for each copy in phi.
      rule->ComputeTransformation(copy, physical);
      if (G4RotationMatrix* const shared = physical->GetRotation()) *shared = G4RotationMatrix();
    }
    rule->ComputeTransformation(copy, physical);
    physical->SetCopyNo(copy);
    G4TouchableHistory const parent(history);
    physical->GetLogicalVolume()->SetSolid(solid);
    physical->GetLogicalVolume()->UpdateMaterial(rule->ComputeMaterial(copy, physical, &parent));
  } else if (physical->IsReplicated()) {
    G4ReplicaNavigation().ComputeTransformation(copy, physical);
    physical->SetCopyNo(copy);
  }
  history.NewLevel(physical, physical->VolumeType(), copy);
}

}  // namespace shower::g4
