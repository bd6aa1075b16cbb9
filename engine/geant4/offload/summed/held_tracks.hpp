#pragma once

#include <G4Track.hh>

#include "core/stopwatch.hpp"
#include "geant4/offload/summed/engine.hpp"

namespace shower::g4 {

/// One event's tracks for an engine that sums. It sends them in batches as they come, and waits
/// only at the end.
class HeldTracks {
 public:
  /// `group` is the one that its tallies go to, and `weight` its event's, relative.
  void add(Engine& engine, G4Track const& track, std::size_t group = 0, double weight = 1);

  TrackService::Rows finish(Engine& engine);

 private:
  void send(Engine& engine, Meanwhile meanwhile);

  std::optional<std::uint64_t> serial_;  ///< Counts an event's tracks, from a random start.
  double weight_ = 1;
  std::vector<Primary> held_;
  double energy_ = 0;
  Stopwatch held_for_;
  std::vector<std::future<TrackService::Rows>> sent_;
};

}  // namespace shower::g4
