#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4Positron.hh>
#include <G4ThreeVector.hh>
#include <array>
#include <optional>
#include <string>

#include "core/names.hpp"
#include "core/particle.hpp"
#include "core/vec3.hpp"

/// Between Geant4's types and the engine's. Both count energy in MeV.
namespace shower::g4 {

inline Vec3d from_geant4(G4ThreeVector const& vector, double unit = 1) {
  return {vector.x() / unit, vector.y() / unit, vector.z() / unit};
}

inline G4ThreeVector to_geant4(Vec3d vector, double unit = 1) {
  return {vector.x * unit, vector.y * unit, vector.z * unit};
}

/// In the order of `Particle`.
inline std::array<G4ParticleDefinition*, 3> engine_particles() {
  return {G4Electron::Definition(), G4Positron::Definition(), G4Gamma::Definition()};
}

inline std::optional<Particle> engine_particle(G4ParticleDefinition const& definition) {
  return particle_with_code(definition.GetPDGEncoding());
}

inline std::string plain_name(std::string const& name) { return without_address(name); }

}  // namespace shower::g4
