#pragma once

#include "transport/scoring/report.hpp"

namespace shower {

/// `pick` is above the cross sections of the row's own processes but pair production.
template<int Index = 0, class Real>
HOST_DEVICE Action rarer_interaction(BasicPhysicsView<Real> const& physics,
                                     BasicPhotonRow<Real> const& row, Real energy, Real pick) {
  if constexpr (Index == further_count) {
    return action_of<PairProduction>();
  } else {
    constexpr auto process = static_cast<Action>(first_further + Index);
    if constexpr (is_for_photons(process)) {
      BasicLine<Real> const* const lines = physics.further[Index].lines;
      if (lines != nullptr && pick < lines[&row - physics.photon_rows](energy)) return process;
    }
    return rarer_interaction<Index + 1>(physics, row, energy, pick);
  }
}

/// `pick` is uniform below the row's total cross section.
template<class Real>
HOST_DEVICE Action photon_interaction(BasicPhysicsView<Real> const& physics,
                                      BasicPhotonRow<Real> const& row, Real energy, Real pick) {
  if (pick < row.photoelectric(energy)) return action_of<Photoelectric>();
  if (pick < row.compton(energy)) return action_of<Compton>();
  return rarer_interaction(physics, row, energy, pick);
}

template<class Sink, class AnyTrack>
HOST_DEVICE void add_flight_time(AnyTrack& track, double distance) {
  if constexpr (has_column<Sink, time_column>) track.time += distance * (1 / light_speed);
}

/// Takes a photon in the phantom up to two steps on, with no regard to the voxels' faces (Woodcock
/// et al., 1965). The steps are drawn for the `majorant`, and each ends in an interaction with the
/// chance of the voxel's cross section over that. Returns `none` if the next would leave the box.
template<class Sink, class Real>
HOST_DEVICE Action fly_through_voxels(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track,
                                      Real majorant, Sink& sink) {
  PhantomView const& phantom = world.phantom;
  Real const mean_path = 1 / majorant;
  Rng::Block const bits = rng_of(world, track).next();
  for (int step = 0; step < 2; ++step) {
    Vec3d const end =
        along<double>(track.position, track.paths * mean_path, vec3_cast<double>(track.direction));
    if (box_signed_distance(phantom.voxels.half, end) >= 0) return Action::none;
    sink.count(Counter::photon_steps);
    track.position = end;
    add_flight_time<Sink>(track, track.paths * mean_path);
    VoxelContent const content = phantom.voxels.at(end);
    auto const& row = photon_row(
        world.physics, world.physics.media[phantom.first_medium + content.label], track.energy);
    Real pick = to_uniform<Real>(step == 0 ? bits[0] : bits[2]) * majorant;
    if (phantom.voxels.densities != nullptr) pick /= content.density;
    if (pick < row.total(track.energy))
      return photon_interaction(world.physics, row, track.energy, pick);
    track.paths = exponential_deviate<Real>(to_uniform<Real>(step == 0 ? bits[1] : bits[3]));
  }
  return Action::photon_flight;
}

/// The same for several such turns, so that a GPU's lanes then leave the box together. Also returns
/// `none` for a photon that is elsewhere, or if the box has daughters, which need the navigator.
template<class Sink, class Real>
HOST_DEVICE Action fly_in_phantom(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track,
                                  Sink& sink) {
  constexpr int most_turns = 3;
  std::uint32_t const index = volume_index(world.geometry, widened(track));
  if (index != world.phantom.voxels.volume || world.geometry.volumes[index].daughters != no_index) {
    return Action::none;
  }
  Real const majorant = world.phantom.majorant(track.energy);
  Action next = Action::photon_flight;
#if SHOWER_ON_DEVICE
#pragma unroll 1
#endif
  for (int turn = 0; turn < most_turns && next == Action::photon_flight; ++turn) {
    next = fly_through_voxels(world, track, majorant, sink);
  }
  return next;
}

}  // namespace shower
