#pragma once

#include "field/propagate.hpp"
#include "transport/woodcock.hpp"

namespace shower {

/// Flies a photon to its next interaction or boundary.
template<class Sink, class Real>
HOST_DEVICE Action fly_photon(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  auto const site = site_of(world, track);
  BasicPhotonRow<Real> const* row = nullptr;
  Real total = 0;
  if (DosimetrySink<Sink> && site.index == world.phantom.voxels.volume) {
    total = world.phantom.majorant(track.energy);
    Action const next = fly_through_voxels(world, track, total, sink);
    if (next != Action::none) return next;
  } else if (!site.medium.vacuum) {
    row = &photon_row(world.physics, site.medium, track.energy);
    total = row->pair_production(track.energy);
  }
  sink.count(Counter::photon_steps);
  Real const free_path = row == nullptr ? math::infinity<Real> : track.paths / total;
  auto const move = propagate<Real>(world.geometry, site.volume, track, free_path);
  if (row == nullptr || move.hit) {
    track.paths = math::max(math::fma(-move.length, total, track.paths), Real(0));
    if (!enter_next(world, track, move.boundary, sink)) return escape(sink, track);
    track.stalls = move.length > Real(least_progress) ? 0 : track.stalls + 1;
    return track.stalls < max_stalls ? Action::photon_flight : abandon(sink, track);
  }
  Rng rng = rng_of(world, track);
  return photon_interaction(*row, track.energy, uniform4<Real>(rng).a * total);
}

}  // namespace shower
