#pragma once

#include <unordered_map>

#include "geant4/offload/replay/replay.hpp"

namespace shower::g4 {

/// Follows one thread's electrons, positrons and photons in place of Geant4's tracking manager. A
/// track's steps are the engine's where that has the volume, and Geant4's elsewhere. The program
/// sees one track, which begins once and ends once.
class Tracker {
 public:
  Tracker(Run const& run, HostProcesses const& host, G4EventManager& events, RecordPool& records,
          Ledger& ledger);

  /// It takes the track over, and then those on top of the stack that have a cue.
  void follow(G4Track* track);
  void end_event();

 private:
  void follow_one(G4Track* track);
  void begin(G4Track& track, Cue const& cue);
  void step(G4Track& track, Cue& cue);
  void end(G4Track* track);
  /// Of the volume that its next step is in, if the engine can take the track.
  [[nodiscard]] int owner_of(G4Track const& track) const;
  /// One step or more. `is_located` if the stepping manager has just found the track.
  void step_in_geant4(G4Track& track, bool is_located, bool to_the_end);
  void keep_trajectory(G4Track const& track, bool goes_on);

  Ledger& ledger_;
  G4EventManager& events_;
  G4TrackingManager& tracking_;
  G4SteppingManager& stepping_;
  ManagerState state_;
  bool sums_hits_;
  Cues cues_;
  Replay replay_;
  std::uint32_t secondaries_followed_ = 0;
  /// By track ID. Geant4 does not hand a suspended track's over with it.
  std::unordered_map<int, std::unique_ptr<G4VTrajectory>> suspended_trajectories_;
};

}  // namespace shower::g4
