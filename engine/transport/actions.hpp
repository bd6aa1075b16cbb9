#pragma once

#include "transport/interactions.hpp"
#include "transport/photon_flight.hpp"

/// What a backend calls. It decides only when and where: the results are the same in any order.
namespace shower {

/// The primary at `index`. A gun takes its direction from two uniform numbers.
HOST_DEVICE Primary primary_of(Source const& source, std::uint64_t index, double polar,
                               double azimuth) {
  if (source.list != nullptr) return source.list[index - source.first];
  return {source.position,
          source.isotropic ? isotropic_direction(polar, azimuth) : source.direction, source.energy,
          source.particles[index % source.particle_count], 0};
}

/// Makes the primary at `index`, and returns its first action.
template<class Sink, class Real>
HOST_DEVICE Action start_primary(BasicWorld<Real> const& world, std::uint64_t index,
                                 BasicTrack<Real>& track, Sink& sink) {
  std::uint64_t const number = world.source.number_of(index);
  track.group = static_cast<std::uint8_t>(number % group_count);
  track.stalls = 0;
  track.limits = {};
  track.stream = number;
  Rng rng = rng_of(world, track);
  track.stream = rng.branch();
  auto const [polar, azimuth, u, unused] = uniform4<Real>(rng);
  track.paths = exponential_deviate<Real>(u);
  Primary primary = primary_of(world.source, index, polar, azimuth);
  if (world.source.list == nullptr) {
    world.source.gun.vary(primary, rng);
    if (world.source.gun.spectrum.count > 0) {
      sink.add(track.group, spectrum_energy_cell, to_quanta(static_cast<Real>(primary.energy)));
    }
  }
  track.particle = primary.particle;
  track.energy = static_cast<Real>(primary.energy);
  Location location{};
  if (!locate(world.geometry, {primary.position, primary.direction}, location)) {
    return escape(sink, track);
  }
  set_location<Real>(track, location);
  return track.particle == Particle::photon ? Action::photon_flight : Action::charged_interior;
}

/// Performs one action, and returns the track's next.
template<Action Kind, class Sink, class Real>
HOST_DEVICE Action perform(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  if constexpr (Kind == Action::charged_interior) return step_in_interior(world, track, sink);
  if constexpr (Kind == Action::charged_boundary) return step_to_boundary(world, track, sink);
  if constexpr (Kind == Action::bremsstrahlung) return radiate(world, track, sink);
  if constexpr (Kind == Action::ionisation) return knock_on(world, track, sink);
  if constexpr (Kind == Action::annihilation) return annihilate(world, track, sink);
  if constexpr (Kind == Action::photon_flight) return fly_photon(world, track, sink);
  if constexpr (Kind == Action::compton) return scatter_photon(world, track, sink);
  if constexpr (Kind == Action::photoelectric) return absorb(world, track, sink);
  if constexpr (Kind == Action::pair_production) return convert(world, track, sink);
}

/// The most tracks, its own included, that one call of `from` leaves waiting for `to`.
HOST_DEVICE constexpr int yield(Action from, Action to) {
  bool const charged = to == Action::charged_interior;
  bool const photon = to == Action::photon_flight;
  switch (from) {
    case Action::charged_interior:
    case Action::charged_boundary:
      return to <= Action::annihilation ? 1 : 0;
    case Action::photon_flight:
      return to >= Action::photon_flight ? 1 : 0;
    case Action::bremsstrahlung:
    case Action::compton:
      return charged || photon ? 1 : 0;
    case Action::ionisation:
    case Action::pair_production:
      return charged ? 2 : 0;
    case Action::annihilation:
      return photon ? 2 : 0;
    default:
      return charged ? 1 : 0;
  }
}

/// Calls `visit` with `action` as a compile-time constant.
template<int First = 0, class Visit>
inline __attribute__((always_inline)) auto with_action(Action action, Visit const& visit) {
  constexpr auto first = static_cast<Action>(First);
  if constexpr (First + 1 < action_count) {
    if (action != first) return with_action<First + 1>(action, visit);
  }
  return visit(std::integral_constant<Action, first>{});
}

}  // namespace shower
