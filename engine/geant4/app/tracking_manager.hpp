#pragma once

#include <G4VTrackingManager.hh>

#include "geant4/offload/summed/held_tracks.hpp"

namespace shower::g4 {

/// The engine of an offload mode, and the detector's index of each of its volumes.
struct Offload {
  std::optional<Engine> engine;  ///< None in a run for the ceiling.
  std::vector<std::size_t> volumes;
};

/// Takes all of one thread's electrons, positrons and photons from Geant4.
class TrackingManager final : public G4VTrackingManager {
 public:
  /// Gives the three particles one for this thread. Geant4 owns it.
  static void install(Offload& offload);

  void PreparePhysicsTable(G4ParticleDefinition const& particle) override;
  void BuildPhysicsTable(G4ParticleDefinition const& particle) override;
  void HandOverOneTrack(G4Track* track) override;
  void FlushEvent() override;

 private:
  explicit TrackingManager(Offload& offload) : offload_(offload) {}

  Offload& offload_;
  HeldTracks held_;
};

}  // namespace shower::g4
