#pragma once

#include <G4FieldManager.hh>
#include <G4Step.hh>
#include <vector>

#include "field/fence.hpp"

namespace shower::g4 {

/// Finds the tracks that a field has trapped, by the engine's rule. Geant4's own rule drops any
/// that takes many turns in a step, however far it gets, and would follow for ever one that touches
/// a boundary now and then.
class LooperWatch {
 public:
  /// Takes each step of a thread, in order.
  bool is_trapped(G4Step const& step);

 private:
  double energy_ = 0;  ///< When the track last made progress.
  double stalls_ = 0;  ///< Chords since then.
  Fence fence_;
  double chords_at_breach_ = 0;
  std::vector<G4FieldManager*> refined_;  ///< For this track.
};

}  // namespace shower::g4
