#include "geant4/offload/tracking_manager.hpp"

#include <G4ProcessManager.hh>
#include <G4Track.hh>
#include <G4VProcess.hh>
#include <Randomize.hh>
#include <utility>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/delivery.hpp"

namespace shower::g4 {
namespace {

constexpr std::size_t most_held_tracks = 1 << 14;
/// In seconds. A GPU takes several times as long over any shower.
constexpr double longest_hold = 0.002;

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

void TrackingManager::install(EngineSource source, Grouping grouping, Ending ending) {
  auto* const manager = new TrackingManager(std::move(source), std::move(grouping), ending);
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

void TrackingManager::HandOverOneTrack(G4Track* track) try {
  take(*track);
  delete track;
} catch (...) {
  ending_();
}

void TrackingManager::FlushEvent() try {
  if (engine_ != nullptr) finish_event();
} catch (...) {
  ending_();
}

void TrackingManager::take(G4Track const& track) {
  if (track.GetWeight() != 1) {
    throw InputError("a track has the weight {}, and the engine has no weights", track.GetWeight());
  }
  if (track.GetKineticEnergy() > max_event_energy) {
    throw InputError("a track has {:g} MeV, above the engine's limit of {:g}",
                     track.GetKineticEnergy(), max_event_energy);
  }
  if (engine_ == nullptr) {
    engine_ = &source_();
    // From Geant4's random numbers, so that the program's seeds decide the engine's too.
    serial_ = static_cast<std::uint64_t>(G4UniformRand() * 0x1p55);
  }
  if (held_.empty()) held_for_ = {};
  std::size_t group = 0;
  if (grouping_) std::tie(group, weight_) = grouping_(track);
  held_.push_back(
      {from_geant4(track.GetPosition(), CLHEP::cm), unit(from_geant4(track.GetMomentumDirection())),
       math::max(track.GetKineticEnergy(), lowest_table_energy),
       engine_particle(*track.GetDefinition()).value(), 0, serial_++ * group_count + group});
  bool const gpu_waits = engine_->service().gpu() != nullptr && held_for_.seconds() > longest_hold;
  if (gpu_waits || held_.size() == most_held_tracks) send();
}

void TrackingManager::send() {
  if (!held_.empty()) sent_.push_back(engine_->submit(std::exchange(held_, {}), weight_));
}

void TrackingManager::finish_event() {
  send();
  SortedRuns<ChannelHit> sums;
  for (auto& deposits : std::exchange(sent_, {})) sums.add(deposits.get());
  deliver(*std::exchange(engine_, nullptr), sums.take());
}

}  // namespace shower::g4
