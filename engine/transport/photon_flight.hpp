#pragma once

#include "field/propagate.hpp"
#include "transport/world.hpp"

namespace shower {

/// Flies a photon to its next interaction or boundary.
template<class Sink, class Real>
HOST_DEVICE Action fly_photon(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  sink.count(Counter::photon_steps);
  auto const site = site_of(world, track);
  BasicPhotonRow<Real> const* row = nullptr;
  Real total = 0;
  if (!site.medium.vacuum) {
    row = &photon_row(world.physics, site.medium, track.energy);
    total = row->pair_production(track.energy);
  }
  Real const free_path = row == nullptr ? math::infinity<Real> : track.paths / total;
  auto const move = propagate<Real>(world.geometry, site.volume, track, free_path);
  if (row == nullptr || move.hit) {
    track.paths = math::max(math::fma(-move.length, total, track.paths), Real(0));
    if (!enter_next(world, track, move.boundary, sink)) return escape(sink, track);
    track.stalls = move.length > Real(least_progress) ? 0 : track.stalls + 1;
    return track.stalls < max_stalls ? Action::photon_flight : abandon(sink, track);
  }
  Rng rng = rng_of(world, track);
  Real const pick = uniform4<Real>(rng).a * total;
  if (pick < row->photoelectric(track.energy)) return Action::photoelectric;
  return pick < row->compton(track.energy) ? Action::compton : Action::pair_production;
}

}  // namespace shower
