#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4Positron.hh>
#include <G4ThreeVector.hh>
#include <G4Track.hh>
#include <Randomize.hh>
#include <array>
#include <optional>
#include <string>

#include "core/names.hpp"
#include "core/particle.hpp"
#include "core/vec3.hpp"
#include "transport/source/events.hpp"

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

/// `number` picks its random numbers.
inline Primary primary_of(G4Track const& track, std::uint64_t number) {
  return {from_geant4(track.GetPosition(), CLHEP::cm),
          unit(from_geant4(track.GetMomentumDirection())),
          track.GetKineticEnergy(),
          engine_particle(*track.GetDefinition()).value(),
          0,
          number,
          track.GetGlobalTime() / CLHEP::s};
}

/// From Geant4's random numbers, so that the program's seeds decide the engine's too.
inline std::uint64_t random_serial() {
  return static_cast<std::uint64_t>(G4UniformRand() * 0x1p55);
}

inline std::string plain_name(std::string const& name) { return without_address(name); }

}  // namespace shower::g4
