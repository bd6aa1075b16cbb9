#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/particle.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"

namespace shower {

/// An event's particles may have up to this energy, where Geant4's tables end too.
inline constexpr double max_event_energy = 100 * units::TeV;

struct Primary {
  Vec3d position;
  Vec3d direction;  ///< Unit.
  double energy;    ///< Kinetic.
  Particle particle;
  std::uint32_t event;  ///< Its event's place in a `Slice`, which sets it.
  /// It picks the random numbers, and is its group modulo `group_count`.
  std::uint64_t number = 0;
  double time = 0;
};

template<class Tracks>
double energy_of(Tracks const& tracks) {
  double sum = 0;
  for (auto const& track : tracks) sum += track.energy;
  return sum;
}

/// A final particle of a kind that the engine does not transport.
struct OtherParticle {
  int code;  ///< The PDG's.
  Vec3d position;
  Vec3d momentum;
  double energy;
  double time = 0;
  bool is_kinetic = false;  ///< Its energy is; or else that is its total.
};

struct ParticleCount {
  std::uint64_t particles = 0;
  double energy = 0;

  ParticleCount& operator+=(ParticleCount const& other) {
    particles += other.particles;
    energy += other.energy;
    return *this;
  }
};

/// The final particles of one collision.
struct Event {
  std::int64_t number = 0;  ///< As its file gives it.
  std::vector<Primary> primaries;
  std::map<int, ParticleCount> not_simulated;  ///< By PDG code, with their total energy.
  std::vector<OtherParticle> others{};         ///< Those of them that are no e-, e+ or photon.
  double weight = 1;                           ///< As its file gives it.

  // `EventDealer` sets these.
  std::size_t group = 0;
  double relative_weight = 1;  ///< Over the file's largest, or 1 if all are equal.
  bool ends_dose_batch = false;
};

}  // namespace shower
