#include "geant4/offload/summed/delivery.hpp"

#include <G4Electron.hh>
#include <G4Step.hh>
#include <G4TouchableHistory.hh>
#include <G4Track.hh>
#include <G4VSensitiveDetector.hh>

namespace shower::g4 {
namespace {

G4TouchableHandle touchable_at(G4VPhysicalVolume* world, std::vector<std::size_t> const& places) {
  G4NavigationHistory history;
  history.SetFirstEntry(world);
  for (std::size_t const place : places) {
    enter(history, daughter_at(*history.GetTopVolume()->GetLogicalVolume(), place));
  }
  return new G4TouchableHistory(history);
}

}  // namespace

void deliver(ExportedDetector const& exported, Engine const& engine,
             std::span<ChannelHit const> deposits) {
  if (deposits.empty()) return;
  G4Track track(new G4DynamicParticle(G4Electron::Definition(), G4ThreeVector(0, 0, 1), 0), 0, {});
  G4Step step;
  track.SetStep(&step);
  for (ChannelHit const& deposit : deposits) {
    G4TouchableHandle const touchable = touchable_at(
        exported.world, engine.service().setup().readout()->describe(deposit.channel()).places);
    track.SetTouchableHandle(touchable);
    track.SetNextTouchableHandle(touchable);
    track.SetPosition(touchable->GetTranslation());
    step.InitializeStep(&track);
    step.SetTotalEnergyDeposit(deposit.value());
    if (auto* const detector = step.GetPreStepPoint()->GetSensitiveDetector()) detector->Hit(&step);
  }
}

}  // namespace shower::g4
