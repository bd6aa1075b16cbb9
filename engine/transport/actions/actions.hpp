#pragma once

#include "transport/actions/interaction.hpp"
#include "transport/actions/photon_flight.hpp"
#include "transport/actions/recorded_flight.hpp"
#include "transport/actions/step_driver.hpp"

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

/// The start of the random numbers of the primary with this number.
HOST_DEVICE std::uint64_t first_stream(std::uint64_t seed, std::uint64_t number) {
  return Rng(seed, 0, number).branch();
}

/// The energy that `start_primary` draws for a gun's primary.
inline double energy_of(World const& world, std::uint64_t index) {
  std::uint64_t stream = first_stream(world.seed, index);
  Rng rng(world.seed, index % group_count, stream);
  rng.next();
  return world.source.gun.energy.sample(rng);
}

/// Makes the primary at `index`, and returns its first action.
template<class Sink, class Real>
HOST_DEVICE Action start_primary(BasicWorld<Real> const& world, std::uint64_t index,
                                 TrackFor<Sink, Real>& track, Sink& sink) {
  std::uint64_t const number = world.source.number_of(index);
  track.group = static_cast<std::uint8_t>(number % group_count);
  track.stalls = 0;
  track.limits = {};
  track.stream = first_stream(world.seed, number);
  Rng rng = rng_of(world, track);
  if constexpr (Sink::features.columns != 0) {
    std::uint32_t const event = world.source.event_of(index);
    double const* const weights = world.source.weights;
    static_cast<TrackColumns&>(track) = {
        event, 0, weights != nullptr ? weights[event] : 1, 0, track.stream, 0};
  }
  auto const [polar, azimuth, u, unused] = uniform4<Real>(rng);
  track.paths = exponential_deviate<Real>(u);
  Primary primary = primary_of(world.source, index, polar, azimuth);
  if (world.source.list == nullptr) {
    world.source.gun.vary(primary, rng);
    if (world.source.gun.energy.varies()) {
      tally(world, track, sink, spectrum_energy_cell, to_quanta(static_cast<Real>(primary.energy)));
    }
  }
  if constexpr (has_column<Sink, time_column>) track.time = primary.time;
  track.particle = primary.particle;
  track.energy = static_cast<Real>(primary.energy);
  Location location{};
  Ray ray{primary.position, primary.direction};
  bool const inside =
      world.source.volume.place(world.geometry, world.phantom.voxels, ray, rng, location);
  set_location<Real>(track, location);
  if constexpr (records_steps<Sink>) {
    track.row = static_cast<std::uint32_t>(index - world.source.first);
    add_row(track, sink, TrackRow::primary);
  }
  if (!inside) return escape(world, track, sink);
  return is_handed_back(world, track, sink) ? Action::none : first_action(track.particle);
}

/// Performs one action, and returns the track's next.
template<Action Kind, PhysicsList List, class Sink, class Real>
HOST_DEVICE Action perform(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track, Sink& sink) {
  if constexpr (Kind == Action::charged_interior || Kind == Action::charged_boundary) {
    return step_charged<List, Kind == Action::charged_boundary>(world, track, sink);
  } else if constexpr (Kind == Action::photon_flight) {
    if constexpr (records_steps<Sink>) {
      return fly_within_volume(world, track, sink);
    } else {
      return fly_photon(world, track, sink);
    }
  } else {
    using Process = ActionTable::At<static_cast<int>(Kind)>;
    using Model = decltype(model_of<Process, List>());
    Interaction<Process, Sink, Real> at(world, track, sink);
    if constexpr (records_steps<Sink>) {
      if (track.energy == 0 && world.hands_back_at_rest) return Action::none;
      if (track.energy == 0) add_row(track, sink, TrackRow::step, Kind);
      std::uint32_t const own = track.row;
      Action const next = Model::interact(at);
      record_outcome(track, sink, own);
      return next;
    } else {
      return Model::interact(at);
    }
  }
}

/// The same in the world's list.
template<Action Kind, class Sink, class Real>
HOST_DEVICE Action perform(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track, Sink& sink) {
  constexpr PhysicsList precise = list_for<Kind, PhysicsList::precise>;
  if constexpr (precise != PhysicsList::basic) {
    if (world.physics.list == precise) return perform<Kind, precise>(world, track, sink);
  }
  return perform<Kind, PhysicsList::basic>(world, track, sink);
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
