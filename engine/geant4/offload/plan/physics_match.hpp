#pragma once

#include <G4MaterialCutsCouple.hh>

#include "geant4/offload/plan/host_processes.hpp"

namespace shower::g4 {

/// The engine's physics that gives what the program's does.
struct PhysicsMatch {
  ProcessChoices processes{};
  bool msc = true;
  bool fluctuations = true;

  bool operator==(PhysicsMatch const&) const = default;

  [[nodiscard]] std::string describe() const;
};

/// By the models and settings that hold in one material and region. Throws `InputError`, with what
/// differs, if there is none.
PhysicsMatch match_physics(HostProcesses const& host, G4MaterialCutsCouple const& couple);

/// Whether a positron at rest gives anything but two photons of 511 keV, back to back.
bool has_positronium();

}  // namespace shower::g4
