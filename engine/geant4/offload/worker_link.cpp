#include "geant4/offload/worker_link.hpp"

#include "geant4/offload/convert.hpp"
#include "geant4/offload/ending.hpp"
#include "geant4/offload/summed/delivery.hpp"

namespace shower::g4 {

G4bool WorkerLink::Notify(G4ApplicationState next) try {
  if (next == G4State_EventProc && !event_clock_) begin_event();
  if (next == G4State_GeomClosed && event_clock_) end_event();
  if (next == G4State_Idle || next == G4State_Quit) {
    if (event_clock_) end_event();
    tracker_.reset();
    run_.reset();
  }
  return true;
} catch (...) {
  refuse_and_exit();
}

void WorkerLink::begin_event() {
  if (!runs_->options.enabled) return;
  G4EventManager& events = *G4EventManager::GetEventManager();
  if (!run_) {
    host_.emplace(runs_->options.ignored_processes);
    if (events.GetTrackingManager()->GetVerboseLevel() > 0)
      host_->obstacle = "/tracking/verbose is on";
    run_ = runs_->current(*host_);
    if (run_->engines) tracker_.emplace(*run_, *host_, events, records_, ledger_);
  }
  if (!tracker_) return;
  for (G4ParticleDefinition* const particle : engine_particles())
    particle->SetTrackingManager(this);
  event_clock_.emplace();
}

void WorkerLink::end_event() {
  for (G4ParticleDefinition* const particle : engine_particles())
    particle->SetTrackingManager(nullptr);
  tracker_->end_event();
  ledger_.events = 1;
  ledger_.event_seconds = std::exchange(event_clock_, std::nullopt)->seconds();
  runs_->add(std::exchange(ledger_, {}));
}

void WorkerLink::HandOverOneTrack(G4Track* track) try {
  std::optional<Engine>& sums = run_->engines->sums;
  if (!sums || track->GetWeight() != 1 || track->GetKineticEnergy() > max_event_energy) {
    return tracker_->follow(track);
  }
  ++ledger_.tracks;
  ledger_.energy += track->GetKineticEnergy();
  held_.add(*sums, *track);
  delete track;
} catch (...) {
  refuse_and_exit();
}

void WorkerLink::FlushEvent() try {
  std::optional<Engine>& sums = run_->engines->sums;
  if (!sums) return;
  Stopwatch const clock;
  deliver(run_->plan.exported, *sums, held_.finish(*sums).hits);
  ledger_.engine.seconds += clock.seconds();
} catch (...) {
  refuse_and_exit();
}

}  // namespace shower::g4
