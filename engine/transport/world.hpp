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
template<class Real>
struct BasicWorld {
  GeometryView geometry;
  BasicPhysicsView<Real> physics;
  Source source;
  BasicField<Real> field;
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
using World = BasicWorld<double>;

/// Where a track is.
template<class Real>
struct BasicSite {
  std::uint32_t index;
  Volume const& volume;
  BasicMediumTables<Real> const& medium;
};
using Site = BasicSite<double>;

template<class Real = double>
HOST_DEVICE BasicSite<Real> site_of(BasicWorld<Real> const& world, BasicTrack<Real> const& track) {
  std::uint32_t const index = volume_index(world.geometry, widened(track));
  Volume const& volume = world.geometry.volumes[index];
  return {index, volume, world.physics.media[volume.medium]};
}

template<class Real = double>
HOST_DEVICE Rng rng_of(BasicWorld<Real> const& world, BasicTrack<Real>& track) {
  return {world.seed, track.group, track.stream};
}

/// A track is abandoned after this many chords and crossings without progress. Geant4's limit is
/// 30 steps of 1,000 chords.
inline constexpr int max_stalls = 30000;
/// A shorter step is no progress.
inline constexpr double least_progress = 10 * units::nm;

/// Takes a track that stands on `boundary` across. Returns false if it has left the world.
template<class Sink, class Real>
HOST_DEVICE bool enter_next(BasicWorld<Real> const& world, BasicTrack<Real>& track,
                            Boundary const& boundary, Sink& sink) {
  Location next = widened(track);
  bool overlap = false;
  if (!cross(world.geometry, next, boundary, overlap)) return false;
  if (overlap) sink.add(track.group, overlaps_cell, 1);
  if (next.placement == track.placement && next.ancestors == track.ancestors) {
    sink.count(Counter::recoveries);
  }
  set_location<Real>(track, next);
  return true;
}

}  // namespace shower
