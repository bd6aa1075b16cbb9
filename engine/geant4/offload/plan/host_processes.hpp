#pragma once

#include <array>
#include <string>
#include <vector>

#include "physics/action_table.hpp"

class G4GammaGeneralProcess;
class G4HadronicProcess;
class G4VMultipleScattering;
class G4VPhysicalVolume;
class G4VProcess;

namespace shower::g4 {

/// The active processes that this thread's Geant4 has for the engine's particles.
struct HostProcesses {
  struct OfParticle {
    /// By `Action`, as steps name them. `charged_boundary` has the transportation, and
    /// `charged_interior` what else ends a step.
    std::array<G4VProcess const*, action_count> named{};
    std::array<G4VProcess*, action_count> unwrapped{};  ///< Only the interactions.
    G4VMultipleScattering* scattering = nullptr;
    G4VProcess const* single_scattering = nullptr;
    G4HadronicProcess* nuclear = nullptr;
  };

  /// Processes of these names count as absent.
  explicit HostProcesses(std::vector<std::string> const& ignored);

  [[nodiscard]] OfParticle const& of(Particle particle) const {
    return particles[static_cast<int>(particle)];
  }

  std::array<OfParticle, particle_count> particles{};
  G4GammaGeneralProcess const* general = nullptr;  ///< If it holds the photons' nuclear process.
  // Processes that act only in some volumes.
  bool makes_light = false;
  bool obeys_limits = false;
  bool has_fast_simulation = false;
  bool has_biasing = false;
  std::vector<G4VPhysicalVolume const*> parallel_worlds;
  /// If not empty: why the engine can take no volume.
  std::string obstacle;

 private:
  void add(Particle particle, G4VProcess& named, G4VProcess& process);
  bool add_local(G4VProcess& process);
  void add_general(G4VProcess& process);
};

}  // namespace shower::g4
