#include "geant4/app/looper_watch.hpp"

#include <G4ChordFinder.hh>
#include <G4FieldManager.hh>
#include <G4PropagatorInField.hh>
#include <G4TransportationManager.hh>
#include <algorithm>
#include <cmath>

#include "geant4/app/field.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

/// About as many as Geant4 has just needed for a step. It does not tell.
double chords_of(G4Step const& step, G4FieldManager* manager) {
  G4StepPoint const& end = *step.GetPostStepPoint();
  double const point[4] = {end.GetPosition().x(), end.GetPosition().y(), end.GetPosition().z(), 0};
  double field[G4Field::MAX_NUMBER_OF_COMPONENTS] = {};
  manager->GetDetectorField()->GetFieldValue(point, field);
  double const curvature = std::abs(end.GetCharge()) * CLHEP::c_light *
                           G4ThreeVector(field[0], field[1], field[2]).mag() /
                           end.GetMomentum().mag();
  double const sagitta = manager->GetChordFinder()->GetDeltaChord();
  return 1 + step.GetStepLength() * std::max(std::sqrt(curvature / (8 * sagitta)), curvature);
}

}  // namespace

bool LooperWatch::is_trapped(G4Step const& step) {
  G4Track const& track = *step.GetTrack();
  if (track.GetTrackStatus() != fAlive || step.GetPostStepPoint()->GetCharge() == 0) return false;
  double const energy = track.GetKineticEnergy();
  // One that keeps losing a thousandth of its energy will come to rest.
  if (track.GetCurrentStepNumber() == 1 || energy <= (1 - 1e-3) * energy_) {
    for (G4FieldManager* const manager : refined_) set_accuracy(*manager, Accuracy::usual);
    *this = {};
    energy_ = energy;
    return false;
  }
  // Few tracks take so many steps without that, and the others need not pay for a count.
  if (++stalls_ < 4) return false;
  G4FieldManager* const manager = G4TransportationManager::GetTransportationManager()
                                      ->GetPropagatorInField()
                                      ->GetCurrentFieldManager();
  if (manager != nullptr && manager->GetDetectorField() != nullptr) {
    constexpr double long_spiral = 256;
    stalls_ += chords_of(step, manager) - 1;
    if (stalls_ > long_spiral && std::ranges::count(refined_, manager) == 0)
      set_accuracy(*refined_.emplace_back(manager), Accuracy::for_long_spiral);
  }
  if (stalls_ < max_stalls) return false;
  double const chords = stalls_ - max_stalls + Fence::first_chords;
  if (fence_.widen_to(from_geant4(track.GetPosition(), CLHEP::cm))) chords_at_breach_ = chords;
  return fence_.has_trapped(chords, chords_at_breach_);
}

}  // namespace shower::g4
