#pragma once

#include "field/helix.hpp"
#include "geometry/navigator.hpp"
#include "physics/tables.hpp"
#include "transport/tally.hpp"

namespace shower {

/// The gun, as transport reads it.
struct Source {
  Particle const* particles;
  std::uint32_t particle_count;
  double energy;
  Vec3d position;
  Vec3d direction;  ///< Unit.
  bool isotropic;
};

/// Everything that transport reads and never changes.
struct World {
  GeometryView geometry;
  PhysicsView physics;
  Source source;
  Field field;
  std::uint64_t seed;
  std::uint32_t cell_count;  ///< Of one group's tallies.
  bool msc;
  bool fluctuations;
};

/// Where a track is.
struct Site {
  std::uint32_t index;
  Volume const& volume;
  MediumTables const& medium;
};

HOST_DEVICE Site site_of(World const& world, Track const& track) {
  std::uint32_t const index = volume_index(world.geometry, track);
  Volume const& volume = world.geometry.volumes[index];
  return {index, volume, world.physics.media[volume.medium]};
}

HOST_DEVICE Rng rng_of(World const& world, Track& track) {
  return {world.seed, track.group, track.stream};
}

/// A track is abandoned after this many chords and crossings without progress. Geant4's limit is
/// 30 steps of 1,000 chords.
inline constexpr int max_stalls = 30000;
/// A shorter step is no progress.
inline constexpr double least_progress = 10 * units::nm;

/// Takes a track that stands on `boundary` across. Returns false if it has left the world.
template<class Sink>
HOST_DEVICE bool enter_next(World const& world, Track& track, Boundary const& boundary,
                            Sink& sink) {
  std::uint32_t const placement = track.placement;
  std::uint64_t const ancestors = track.ancestors;
  if (!cross(world.geometry, track, boundary)) return false;
  if (track.placement == placement && track.ancestors == ancestors) sink.count(Counter::recoveries);
  return true;
}

}  // namespace shower
