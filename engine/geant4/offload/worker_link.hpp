#pragma once

#include <G4VStateDependent.hh>
#include <G4VTrackingManager.hh>

#include "core/stopwatch.hpp"
#include "geant4/offload/replay/tracker.hpp"
#include "geant4/offload/runs.hpp"
#include "geant4/offload/summed/held_tracks.hpp"

namespace shower::g4 {

/// Joins the library to one of Geant4's threads. It is the particles' tracking manager only during
/// events that the engine has a part in, so all else is as without it.
class WorkerLink final : public G4VStateDependent, G4VTrackingManager {
 public:
  /// Geant4 owns it.
  static void install(std::shared_ptr<Runs> runs) { new WorkerLink(std::move(runs)); }

  G4bool Notify(G4ApplicationState next) override;

 private:
  explicit WorkerLink(std::shared_ptr<Runs> runs) : runs_(std::move(runs)) {}

  void HandOverOneTrack(G4Track* track) override;
  void FlushEvent() override;

  /// At a run's start it would be too soon: `BeginOfRunAction` may still set a field or a detector.
  void begin_event();
  void end_event();

  std::shared_ptr<Runs> runs_;
  std::shared_ptr<Run const> run_;
  std::optional<HostProcesses> host_;
  Ledger ledger_;
  RecordPool records_;
  std::optional<Tracker> tracker_;
  HeldTracks held_;
  std::optional<Stopwatch> event_clock_;  ///< While it is the tracking manager.
};

}  // namespace shower::g4
