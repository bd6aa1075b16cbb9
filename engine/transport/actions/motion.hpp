#pragma once

#include "field/map_path.hpp"
#include "physics/kinematics.hpp"
#include "transport/world.hpp"

/// How a charged track moves in the world's field. A field that is not the same everywhere is
/// compiled in only with `Local`.
namespace shower {

/// Negative for a negative charge.
template<class Real = double>
HOST_DEVICE Real signed_momentum(BasicTrack<Real> const& track) {
  Real const size = momentum<Real>(track.energy);
  return select(track.particle == Particle::electron, -size, size);
}

/// The uniform field in the frame of a track's volume.
template<class Real>
HOST_DEVICE BasicField<Real> field_in(BasicWorld<Real> const& world, Volume const& volume,
                                      BasicTrack<Real> const& track) {
  BasicField<Real> field = world.field;
  if (may_rotate(world.geometry) && volume.turned) {
    field.axis = vec3_cast<Real>(axial_vector_in(world.geometry, track.placement, track.ancestors,
                                                 vec3_cast<double>(field.axis)));
  }
  return field;
}

template<class Real = double>
HOST_DEVICE BasicHelix<Real> helix_of(BasicWorld<Real> const& world, Volume const& volume,
                                      BasicTrack<Real> const& track) {
  return {field_in(world, volume, track), signed_momentum(track)};
}

template<class Real = double>
HOST_DEVICE MapPath map_path_of(BasicWorld<Real> const& world, BasicTrack<Real> const& track) {
  return {world.local_field.map, pose_of(world.geometry, widened(track)),
          world.local_field.map_scale, signed_momentum(track)};
}

enum class FieldKind { none, uniform, map };

/// The field in a track's volume.
template<bool Local, class Real>
HOST_DEVICE FieldKind field_kind(BasicWorld<Real> const& world, BasicTrack<Real> const& track) {
  if constexpr (Local) {
    LocalField const& local = world.local_field;
    if (local.within != nullptr && !is_within(world.geometry, local.within, widened(track))) {
      return FieldKind::none;
    }
    if (local.map.values != nullptr) return FieldKind::map;
  }
  return world.field.strength == 0 ? FieldKind::none : FieldKind::uniform;
}

/// A move that takes no notice of boundaries.
template<class Real>
struct BasicFreeMove {
  BasicAdvance<Real> end;
  Real sagitta;         ///< No point of it is farther than this from its chord.
  MaskFor<Real> whole;  ///< False, with nothing else set, if one arc of a map does not cover it.
};
using FreeMove = BasicFreeMove<double>;

template<class Real>
HOST_DEVICE BasicFreeMove<Real> move_straight(Vec3<Real> direction, Real length) {
  return {{length * direction, direction}, 0, true};
}

template<class Real = double>
HOST_DEVICE BasicFreeMove<Real> move_freely(BasicHelix<Real> const& helix, Vec3<Real> direction,
                                            Same<Real> length) {
  return {helix.follow(direction, length), helix.sagitta_bound(length), true};
}

template<bool Local, class Real, class Where = BasicSite<Real>>
HOST_DEVICE BasicFreeMove<Real> move_freely(BasicWorld<Real> const& world, Where const& site,
                                            BasicTrack<Real> const& track, Same<Real> length) {
  FieldKind const kind = field_kind<Local>(world, track);
  if (kind == FieldKind::uniform) {
    return move_freely(helix_of(world, site.volume, track), track.direction, length);
  }
  if (kind == FieldKind::map) {
    MapPath const path = map_path_of(world, track);
    Arc const arc = fit_arc(path, widened(track), length);
    if (static_cast<Real>(arc.length) < length) return {};
    if (arc.field.strength != 0) {
      BasicHelix<Real> const helix(field_cast<Real>(arc.field), static_cast<Real>(path.momentum));
      return move_freely(helix, track.direction, length);
    }
  }
  return move_straight(track.direction, length);
}

/// Moves a track up to the first boundary. `clearance` is the safety at its start.
template<class Real = double, class Where = BasicSite<Real>>
HOST_DEVICE BasicMove<Real> navigate(BasicWorld<Real> const& world, Where const& site,
                                     FieldKind kind, BasicTrack<Real>& track, Same<Real> length,
                                     Same<Real> clearance) {
  if (kind == FieldKind::none) return propagate<Real>(world.geometry, site.volume, track, length);
  if (kind == FieldKind::uniform) {
    return propagate(world.geometry, site.volume, helix_of(world, site.volume, track), track,
                     length, clearance);
  }
  return propagate<Real>(world.geometry, site.volume, map_path_of(world, track), track, length,
                         clearance);
}

}  // namespace shower
