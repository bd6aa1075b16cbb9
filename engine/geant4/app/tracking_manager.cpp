#include "geant4/app/tracking_manager.hpp"

#include <G4ProcessManager.hh>
#include <G4Track.hh>
#include <G4VProcess.hh>
#include <utility>

#include "core/error.hpp"
#include "geant4/app/actions.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

/// Geant4 skips the processes of a particle that has a tracking manager. Those of other particles,
/// and `G4EmCalculator`, may still read their tables.
void tell_processes(G4ParticleDefinition const& particle,
                    void (G4VProcess::*on_master)(G4ParticleDefinition const&),
                    void (G4VProcess::*on_worker)(G4ParticleDefinition const&)) {
  bool const master = particle.GetProcessManager() == particle.GetMasterProcessManager();
  G4ProcessVector const& processes = *particle.GetProcessManager()->GetProcessList();
  for (int i = 0; std::cmp_less(i, processes.size()); ++i) {
    (processes[i]->*(master ? on_master : on_worker))(particle);
  }
}

}  // namespace

void TrackingManager::install(Offload& offload) {
  auto* const manager = new TrackingManager(offload);
  for (G4ParticleDefinition* const particle : engine_particles()) {
    particle->SetTrackingManager(manager);
  }
}

void TrackingManager::PreparePhysicsTable(G4ParticleDefinition const& particle) {
  tell_processes(particle, &G4VProcess::PreparePhysicsTable,
                 &G4VProcess::PrepareWorkerPhysicsTable);
}

void TrackingManager::BuildPhysicsTable(G4ParticleDefinition const& particle) {
  tell_processes(particle, &G4VProcess::BuildPhysicsTable, &G4VProcess::BuildWorkerPhysicsTable);
}

void TrackingManager::HandOverOneTrack(G4Track* track) {
  if (track->GetKineticEnergy() > max_event_energy) {
    throw InputError("a track has {:g} MeV, above the engine's limit of {:g}",
                     track->GetKineticEnergy(), max_event_energy);
  }
  Scorer& scorer = Actions::scorer();
  if (offload_.engine)
    held_.add(*offload_.engine, *track, scorer.group_of(*track), scorer.weight());
  delete track;
}

void TrackingManager::FlushEvent() {
  if (!offload_.engine) return;
  TrackService::Rows rows = held_.finish(*offload_.engine);
  for (CrossingRow& crossing : rows.crossings) {
    crossing.volume = static_cast<std::uint32_t>(offload_.volumes[crossing.volume]);
  }
  if (EventReadout* const readout = EventReadout::own())
    readout->add_rows(rows.hits, rows.crossings);
}

}  // namespace shower::g4
