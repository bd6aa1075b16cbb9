#include "geant4/offload/delivery.hpp"

#include <G4Electron.hh>
#include <G4NavigationHistory.hh>
#include <G4ReplicaNavigation.hh>
#include <G4Step.hh>
#include <G4TouchableHistory.hh>
#include <G4Track.hh>
#include <G4VPVParameterisation.hh>
#include <G4VSensitiveDetector.hh>
#include <G4VSolid.hh>

namespace shower::g4 {
namespace {

/// Moves a repeated volume to one of its copies, as the navigator does.
void select_copy(Daughter const& daughter) {
  auto const [physical, copy] = daughter;
  if (G4VPVParameterisation* const rule = physical->GetParameterisation()) {
    rule->ComputeSolid(copy, physical)->ComputeDimensions(rule, copy, physical);
    rule->ComputeTransformation(copy, physical);
  } else {
    G4ReplicaNavigation().ComputeTransformation(copy, physical);
  }
  physical->SetCopyNo(copy);
}

G4TouchableHandle touchable_at(G4VPhysicalVolume* world, std::vector<std::size_t> const& places) {
  G4NavigationHistory history;
  history.SetFirstEntry(world);
  for (std::size_t const place : places) {
    Daughter const daughter = daughter_at(*history.GetTopVolume()->GetLogicalVolume(), place);
    if (daughter.physical->IsReplicated()) select_copy(daughter);
    history.NewLevel(daughter.physical, daughter.physical->VolumeType(), daughter.copy);
  }
  return new G4TouchableHistory(history);
}

}  // namespace

void deliver(Engine const& engine, std::span<ChannelHit const> deposits) {
  if (deposits.empty()) return;
  G4Track track(new G4DynamicParticle(G4Electron::Definition(), G4ThreeVector(0, 0, 1), 0), 0, {});
  G4Step step;
  track.SetStep(&step);
  for (ChannelHit const& deposit : deposits) {
    G4TouchableHandle const touchable = touchable_at(
        engine.exported().world, engine.service().setup().describe(deposit.channel()).places);
    track.SetTouchableHandle(touchable);
    track.SetNextTouchableHandle(touchable);
    track.SetPosition(touchable->GetTranslation());
    step.InitializeStep(&track);
    step.SetTotalEnergyDeposit(static_cast<double>(deposit.quanta) / quanta_per_mev);
    if (auto* const detector = step.GetPreStepPoint()->GetSensitiveDetector()) detector->Hit(&step);
  }
}

}  // namespace shower::g4
