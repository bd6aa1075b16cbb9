#pragma once

#include "field/map_path.hpp"
#include "physics/kinematics.hpp"
#include "transport/world.hpp"

/// How a charged track moves in the world's field. A field that is not the same everywhere is
/// compiled in only for an `ExtendedSink`.
namespace shower {

/// Negative for a negative charge.
HOST_DEVICE double signed_momentum(Track const& track) {
  double const size = momentum(track.energy);
  return track.particle == Particle::electron ? -size : size;
}

HOST_DEVICE Helix helix_of(World const& world, Volume const& volume, Track const& track) {
  Field field = world.field;
  if (may_rotate(world.geometry) && volume.turned) {
    field.axis = axial_vector_in(world.geometry, track.placement, track.ancestors, field.axis);
  }
  return {field, signed_momentum(track)};
}

HOST_DEVICE MapPath map_path_of(World const& world, Track const& track) {
  return {world.local_field.map, pose_of(world.geometry, track), world.local_field.map_scale,
          signed_momentum(track)};
}

enum class FieldKind { none, uniform, map };

/// The field in a track's volume.
template<class Sink>
HOST_DEVICE FieldKind field_kind(World const& world, Track const& track) {
  if constexpr (ExtendedSink<Sink>) {
    LocalField const& local = world.local_field;
    if (local.within != nullptr && !is_within(world.geometry, local.within, track)) {
      return FieldKind::none;
    }
    if (local.map.values != nullptr) return FieldKind::map;
  }
  return world.field.strength == 0 ? FieldKind::none : FieldKind::uniform;
}

/// A move that takes no notice of boundaries.
struct FreeMove {
  Advance end;
  double sagitta;  ///< No point of it is farther than this from its chord.
  bool whole;      ///< False, with nothing else set, if one arc of a map does not cover it.
};

HOST_DEVICE FreeMove move_freely(Helix const& helix, Vec3d direction, double length) {
  return {helix.follow(direction, length), helix.sagitta_bound(length), true};
}

template<class Sink>
HOST_DEVICE FreeMove move_freely(World const& world, Site const& site, Track const& track,
                                 double length) {
  FieldKind const kind = field_kind<Sink>(world, track);
  if (kind == FieldKind::uniform) {
    return move_freely(helix_of(world, site.volume, track), track.direction, length);
  }
  if (kind == FieldKind::map) {
    MapPath const path = map_path_of(world, track);
    Arc const arc = fit_arc(path, track, length);
    if (arc.length < length) return {};
    if (arc.field.strength != 0) {
      return move_freely(Helix(arc.field, path.momentum), track.direction, length);
    }
  }
  return {{length * track.direction, track.direction}, 0, true};
}

/// Moves a track up to the first boundary. `clearance` is the safety at its start.
HOST_DEVICE Move navigate(World const& world, Site const& site, FieldKind kind, Track& track,
                          double length, double clearance) {
  if (kind == FieldKind::none) return propagate(world.geometry, site.volume, track, length);
  if (kind == FieldKind::uniform) {
    return propagate(world.geometry, site.volume, helix_of(world, site.volume, track), track,
                     length, clearance);
  }
  return propagate(world.geometry, site.volume, map_path_of(world, track), track, length,
                   clearance);
}

}  // namespace shower
