#pragma once

#include "geant4/offload/internals.hpp"
#include "geant4/offload/replay/cues.hpp"
#include "geant4/offload/replay/field_watch.hpp"
#include "geant4/offload/replay/nuclear.hpp"

namespace shower::g4 {

inline bool is_alive(G4Track const& track) {
  return track.GetTrackStatus() == fAlive || track.GetTrackStatus() == fStopButAlive;
}

/// Shows the engine's steps to the program, in the stepping manager's own `G4Step`, as that would.
class Replay {
 public:
  /// Why a track that is still alive has no more steps.
  enum class Outcome {
    ran_out,    ///< It has left the engine's volumes, has stopped or has reacted.
    diverged,   ///< It is not where the engine had it, so Geant4 must take its next step.
    abandoned,  ///< It circles or is stuck, which is for Geant4 to judge.
  };

  Replay(Run const& run, HostProcesses const& host, G4EventManager& events, Ledger& ledger);

  /// As `G4SteppingManager::SetInitialStep`, for a secondary whose place is known.
  void begin(G4Track& track, Place const& place);

  /// Plays a track's steps for as long as it lives and is left unchanged.
  Outcome play(G4Track& track, Cue const& cue);

  [[nodiscard]] int owner_of(G4LogicalVolume const& logical) const {
    return fields_.owner_of(logical);
  }

  void end_event() {
    nuclear_.end_event();
    places_.thin_out(ledger_.engine.steps);
  }

  std::vector<Cue> secondaries;  ///< Of the track in flight.

 private:
  void end_in(Place const& place);
  void open_step(G4Track& track);
  void advance(G4ThreeVector const& position, double length, double wait);
  void take_row(G4Track& track, TrackRow const& row, Place const& from,
                G4ThreeVector const& position);
  Place const& cross(G4Track& track, TrackRow const& row);
  void add_secondaries(G4Track const& parent, Cue const& cue, TrackRow const& step,
                       Place const& place);
  /// Ends the step with a nuclear reaction, after a share of it.
  void react(TrackRow const& row, G4ThreeVector const& end, double share);
  void show(G4Track& track, Place const& place);

  Plan const& plan_;
  HostProcesses const& host_;
  Ledger& ledger_;
  ManagerState state_;
  G4TrackingManager& tracking_;
  G4Step& step_;
  G4StepPoint& pre_;
  G4StepPoint& post_;
  std::array<G4ParticleDefinition*, 3> definitions_ = engine_particles();
  std::vector<TrackRow const*> births_;  ///< Of one step, the newest first.
  Places places_;
  NuclearReactions nuclear_;
  FieldWatch fields_;
};

}  // namespace shower::g4
