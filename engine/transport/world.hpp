#pragma once

#include "field/field_map.hpp"
#include "field/helix.hpp"
#include "geometry/navigator.hpp"
#include "physics/tables.hpp"
#include "transport/events.hpp"
#include "transport/readout.hpp"
#include "transport/tally.hpp"

namespace shower {

/// The gun or the events, as transport reads it.
struct Source {
  Particle const* particles;
  std::uint32_t particle_count;
  double energy;
  Vec3d position;
  Vec3d direction;  ///< Unit.
  bool isotropic;
  std::uint64_t per_event = 1;
  std::uint64_t first = 0;        ///< The first primary of the slice that is running.
  Primary const* list = nullptr;  ///< If not null, the slice's primaries, in place of the gun's.

  [[nodiscard]] HOST_DEVICE std::uint64_t number_of(std::uint64_t index) const {
    return list != nullptr ? list[index - first].number : index;
  }

  /// The event of a primary, counted from the slice's first.
  [[nodiscard]] HOST_DEVICE std::uint32_t event_of(std::uint64_t index) const {
    if (list != nullptr) return list[index - first].event;
    return static_cast<std::uint32_t>((index - first) / per_event);
  }
};

/// What makes a field differ from place to place.
struct LocalField {
  FieldMapView map;  ///< If it has values, they replace the uniform field.
  double map_scale;
  Within const* within;  ///< By volume: where there is a field. Null for everywhere.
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
  LocalField local_field{};
  ReadoutView readout{};

  /// Whether it needs an `ExtendedSink`.
  [[nodiscard]] bool is_extended() const {
    return local_field.map.values != nullptr || local_field.within != nullptr ||
           readout.sensitive != nullptr;
  }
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
  bool overlap = false;
  if (!cross(world.geometry, track, boundary, overlap)) return false;
  if (overlap) sink.add(track.group, overlaps_cell, 1);
  if (track.placement == placement && track.ancestors == ancestors) sink.count(Counter::recoveries);
  return true;
}

}  // namespace shower
