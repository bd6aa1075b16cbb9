#pragma once

#include <G4VTrackingManager.hh>
#include <exception>
#include <functional>

#include "core/stopwatch.hpp"
#include "geant4/offload/engine.hpp"

namespace shower::g4 {

/// Takes one thread's electrons, positrons and photons from Geant4. It sends them to the engine as
/// they come, and waits only at the end of the event.
class TrackingManager final : public G4VTrackingManager {
 public:
  /// Gives the engine for the run that is going on.
  using EngineSource = std::function<Engine&()>;
  /// Gives the group that a track's tallies go to, and its event's relative weight.
  using Grouping = std::function<std::pair<std::size_t, double>(G4Track const&)>;
  /// Ends the process for the exception that is being handled. Geant4 cannot be unwound.
  using Ending = void (*)();

  /// Gives the three particles one for this thread. Geant4 owns it.
  static void install(EngineSource source, Grouping grouping = {}, Ending ending = std::terminate);

  void PreparePhysicsTable(G4ParticleDefinition const& particle) override;
  void BuildPhysicsTable(G4ParticleDefinition const& particle) override;
  void HandOverOneTrack(G4Track* track) override;
  void FlushEvent() override;

 private:
  TrackingManager(EngineSource source, Grouping grouping, Ending ending)
      : source_(std::move(source)), grouping_(std::move(grouping)), ending_(ending) {}

  void take(G4Track const& track);
  void send();
  void finish_event();

  EngineSource source_;
  Grouping grouping_;
  Ending ending_;
  Engine* engine_ = nullptr;  ///< Null between events.
  std::uint64_t serial_ = 0;  ///< Counts an event's tracks, from a random start.
  double weight_ = 1;
  std::vector<Primary> held_;
  Stopwatch held_for_;
  std::vector<std::future<TrackService::Deposits>> sent_;
};

}  // namespace shower::g4
