#pragma once

#include <G4TouchableHandle.hh>
#include <G4VSensitiveDetector.hh>
#include <map>
#include <mutex>
#include <unordered_map>

#include "backend/cpu/host_hits.hpp"
#include "geant4/app/feed.hpp"
#include "transport/results/event_writer.hpp"
#include "transport/scoring/scorer_table.hpp"

namespace shower::g4 {

class Construction;

/// What a run keeps of each event. It is written in their order, whichever ends first. The engine's
/// reading of the geometry describes each touchable, so that every mode writes the same.
class KeptEvents {
 public:
  KeptEvents(model::Detector const& detector, Problem const& problem, EventWriter& writer);

  /// For any thread. The block has one event.
  void add(EventBlock block);

  // As the engine's scorers have them. Each is empty if it is not asked for.
  std::vector<bool> const sensitive;
  bool const has_times;
  std::vector<double> const birks;
  std::optional<Cylinder> const grid;
  std::vector<Screen> const screens;

 private:
  std::optional<Geometry> geometry_;
  std::optional<Readout> readout_;
  std::mutex mutex_;
  EventWriter& writer_;
  std::uint64_t next_;
  std::map<std::uint64_t, EventBlock> early_;
};

/// One thread's rows. It gets the hits of Geant4's steps as a sensitive detector.
class EventReadout final : public G4VSensitiveDetector {
 public:
  /// Geant4 owns it.
  EventReadout(KeptEvents& kept, Construction const& construction);

  /// This thread's, or null.
  static EventReadout* own();

  /// For every step, in any volume.
  void add_step(G4Step const& step);
  /// The engine's.
  void add_rows(std::span<ChannelHit const> hits, std::span<CrossingRow const> crossings);

 private:
  G4bool ProcessHits(G4Step* step, G4TouchableHistory* readout) override;
  void EndOfEvent(G4HCofThisEvent* collections) override;

  void add_to_grid(G4Step const& step);
  void add_crossing(G4Step const& step);
  std::uint64_t count(G4LogicalVolume const* logical);
  std::uint64_t number_of(G4VTouchable const& touchable);

  KeptEvents& kept_;
  Construction const& construction_;
  std::unordered_map<G4LogicalVolume const*, std::uint64_t> counts_;
  std::unordered_map<G4VPhysicalVolume const*, std::uint64_t> offsets_;
  HostHits hits_;
  std::vector<CrossingRow> crossings_;
  /// The last step that ended on a boundary, in case the next comes straight back.
  struct {
    std::pair<int, int> track_and_step;
    G4TouchableHandle start;
    std::size_t rows_before;
  } last_{};
};

/// Where a step's deposit lies. As in the engine, a charged track's is anywhere along it.
G4ThreeVector spot_of(G4Step const& step);

}  // namespace shower::g4
