#pragma once

#include "field/propagate.hpp"
#include "transport/world.hpp"

namespace shower {

/// Flies a photon to its next interaction or boundary.
template<class Sink>
HOST_DEVICE Action fly_photon(World const& world, Track& track, Sink& sink) {
  sink.count(Counter::photon_steps);
  Site const site = site_of(world, track);
  PhotonRow const* row = nullptr;
  double total = 0;
  if (!site.medium.vacuum) {
    row = &photon_row(world.physics, site.medium, track.energy);
    total = row->pair_production(track.energy);
  }
  double const free_path = row == nullptr ? never : track.paths / total;
  Move const move = propagate(world.geometry, site.volume, track, free_path);
  if (row == nullptr || move.hit) {
    track.paths = math::max(math::fma(-move.length, total, track.paths), 0.0);
    if (!enter_next(world, track, move.boundary, sink)) return escape(sink, track);
    track.stalls = move.length > least_progress ? 0 : track.stalls + 1;
    return track.stalls < max_stalls ? Action::photon_flight : abandon(sink, track);
  }
  Rng rng = rng_of(world, track);
  double const pick = uniform4<double>(rng).a * total;
  if (pick < row->photoelectric(track.energy)) return Action::photoelectric;
  return pick < row->compton(track.energy) ? Action::compton : Action::pair_production;
}

}  // namespace shower
