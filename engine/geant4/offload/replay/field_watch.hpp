#pragma once

#include "geant4/offload/replay/places.hpp"

namespace shower::g4 {

/// Compares the engine's field with Geant4's where tracks go. It finds what the survey's points
/// have missed, and a field that the program changes during a run.
class FieldWatch {
 public:
  explicit FieldWatch(Plan const& plan) : plan_(plan), distrusted_(plan.owners.size()) {}

  /// Along a step's chord. If they differ it warns, and the volume is Geant4's for the rest of this
  /// thread's run.
  bool agrees(Place const& place, G4ThreeVector const& start, G4ThreeVector const& end,
              double time);

  /// As `Plan::owner_of`.
  [[nodiscard]] int owner_of(G4LogicalVolume const& logical) const {
    int const owner = plan_.owner_of(logical);
    return owner != Plan::geant4 && distrusted_[logical.GetInstanceID()] ? Plan::geant4 : owner;
  }

 private:
  Plan const& plan_;
  std::vector<bool> distrusted_;  ///< By logical volume.
  int warnings_ = 0;
};

}  // namespace shower::g4
