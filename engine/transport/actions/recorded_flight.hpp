#pragma once

#include "transport/actions/step_driver.hpp"
#include "transport/actions/woodcock.hpp"

namespace shower {

/// Flies a photon whose steps are recorded to its next interaction or boundary.
template<class Sink>
HOST_DEVICE Action fly_within_volume(World const& world, FullTrack& track, Sink& sink) {
  BasicSite<double> const site = site_of(world, track);
  PhotonRow const* const row =
      site.medium.vacuum ? nullptr : &photon_row(world.physics, site.medium, track.energy);
  double const total = row != nullptr ? row->total(track.energy) : 0;
  Move const move =
      propagate(world.geometry, site.volume, track, total > 0 ? track.paths / total : 1e30);
  if (!move.hit) {
    if (row == nullptr) return abandon(world, track, sink, false);
    Rng rng = rng_of(world, track);
    Action const process =
        photon_interaction(world.physics, *row, track.energy, uniform4<double>(rng).a * total);
    add_row(track, sink, TrackRow::step, process, 0, move.length);
    return process;
  }
  add_row(track, sink, TrackRow::step, Action::charged_boundary, 0, move.length);
  track.paths = math::max(math::fma(-move.length, total, track.paths), 0.0);
  if (!enter_next(world, track, move.boundary, sink)) return escape(world, track, sink);
  if (is_handed_back(world, track, sink)) return Action::none;
  track.stalls = move.length > least_progress ? 0 : track.stalls + 1;
  return track.stalls < max_stalls ? Action::photon_flight : abandon(world, track, sink, false);
}

}  // namespace shower
