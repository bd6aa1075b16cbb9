#pragma once

#include "physics/annihilation.hpp"
#include "physics/compton.hpp"
#include "physics/pair_production.hpp"
#include "physics/tsai.hpp"
#include "transport/charged_step.hpp"

/// The discrete interactions: each samples its model, and turns the result into tracks.
namespace shower {

/// A new track where `parent` is. `u` gives its distance to the first candidate.
HOST_DEVICE Track offspring(Track const& parent, Particle particle, double energy, Vec3d direction,
                            double u, Rng& rng) {
  Track child = parent;
  child.direction = direction;
  child.particle = particle;
  child.stalls = 0;
  child.energy = energy;
  child.stream = rng.branch();
  child.paths = exponential_deviate(u);
  child.limits = {};
  return child;
}

/// The first action of a new electron. One whose first step would certainly be its last, in this
/// volume, is ended here with the same deposit.
template<class Sink>
HOST_DEVICE Action launch_electron(World const& world, Site const& site, Track& electron,
                                   Sink& sink) {
  if (electron.energy > tracking_cut) {
    auto const start =
        LeptonTables(world.physics, site.medium, Particle::electron).at(electron.energy);
    if (start.range > final_range || electron.paths < start.range * start.bound ||
        start.range >= safety(world.geometry, site.volume, electron.position, 2 * start.range)) {
      return Action::charged_interior;
    }
  }
  sink.count(Counter::charged_steps);
  return stop(electron, site.index, sink);
}

template<class Sink>
HOST_DEVICE Action radiate(World const& world, Track& track, Sink& sink) {
  PhysicsView const& physics = world.physics;
  MediumTables const& medium = site_of(world, track).medium;
  Rng rng = rng_of(world, track);
  auto const [pick, azimuth, u, unused] = uniform4<double>(rng);
  std::uint32_t const element = pick_element(physics, medium, track.particle, track.energy, pick);
  double const k = sample_bremsstrahlung(
      {physics.elements[element], physics.seltzer_berger[element], medium.radiator}, track.particle,
      track.energy, rng);
  if (k == 0) return Action::charged_interior;
  Angle const angle = polar_angle(sample_tsai(track.energy, rng));
  Vec3d const across = Frame(track.direction).across(azimuth);
  sink.add(track.group, bremsstrahlung_cell, 1);
  sink.emit(offspring(track, Particle::photon, k, turned(track.direction, across, angle), u, rng),
            Action::photon_flight);
  track.direction = turned(track.direction, across, recoil_angle(momentum(track.energy), k, angle));
  track.energy -= k;
  return Action::charged_interior;
}

template<class Sink>
HOST_DEVICE Action knock_on(World const& world, Track& track, Sink& sink) {
  Site const site = site_of(world, track);
  // The tables can select an interaction a little below its threshold.
  double const cut = site.medium.electron_cut;
  if (max_transfer(track.particle, track.energy) <= cut) return Action::charged_interior;
  Rng rng = rng_of(world, track);
  Emission const emission = sample_knock_on(track.particle, track.energy, cut, rng);
  auto const [azimuth, u, unused1, unused2] = uniform4<double>(rng);
  Angle const angle = polar_angle(emission.one_minus_cos);
  Vec3d const across = Frame(track.direction).across(azimuth);
  Track electron = offspring(track, Particle::electron, emission.energy,
                             turned(track.direction, across, angle), u, rng);
  sink.add(track.group, ionisation_cell, 1);
  sink.emit(electron, launch_electron(world, site, electron, sink));
  track.direction = turned(track.direction, across,
                           recoil_angle(momentum(track.energy), momentum(emission.energy), angle));
  track.energy = math::max(track.energy - emission.energy, 0.0);
  return Action::charged_interior;
}

/// At rest if the positron has no energy. The track goes on as the second photon.
template<class Sink>
HOST_DEVICE Action annihilate(World const& world, Track& track, Sink& sink) {
  Rng rng = rng_of(world, track);
  auto const [polar, azimuth, u1, u2] = uniform4<double>(rng);
  Emission first{electron_mass<>, 2 * polar};
  if (track.energy > 0) first = sample_annihilation(track.energy, rng);
  Angle const angle = polar_angle(first.one_minus_cos);
  Vec3d const across = Frame(track.direction).across(azimuth);
  sink.add(track.group, annihilation_cell, 2);
  sink.emit(offspring(track, Particle::photon, first.energy, turned(track.direction, across, angle),
                      u1, rng),
            Action::photon_flight);
  Angle const other = recoil_angle(momentum(track.energy), first.energy, angle);
  track = offspring(track, Particle::photon, track.energy + 2 * electron_mass<> - first.energy,
                    turned(track.direction, across, other), u2, rng);
  return Action::photon_flight;
}

template<class Sink>
HOST_DEVICE Action scatter_photon(World const& world, Track& track, Sink& sink) {
  Site const site = site_of(world, track);
  Rng rng = rng_of(world, track);
  Emission const photon = sample_compton(track.energy, rng);
  auto const [azimuth, u_electron, u_photon, unused] = uniform4<double>(rng);
  Angle const angle = polar_angle(photon.one_minus_cos);
  Vec3d const across = Frame(track.direction).across(azimuth);
  double const given = math::max(track.energy - photon.energy, 0.0);
  if (given > compton_cut) {
    Angle const recoil = recoil_angle(track.energy, photon.energy, angle);
    Track electron = offspring(track, Particle::electron, given,
                               turned(track.direction, across, recoil), u_electron, rng);
    sink.add(track.group, compton_cell, 1);
    sink.emit(electron, launch_electron(world, site, electron, sink));
  } else {
    deposit(sink, track, site.index, given);
  }
  track.energy = photon.energy;
  if (photon.energy <= compton_cut) return stop(track, site.index, sink);
  track.direction = turned(track.direction, across, angle);
  track.paths = exponential_deviate(u_photon);
  return Action::photon_flight;
}

/// The track goes on as the photoelectron. The binding energy stays on the spot.
template<class Sink>
HOST_DEVICE Action absorb(World const& world, Track& track, Sink& sink) {
  Site const site = site_of(world, track);
  Rng rng = rng_of(world, track);
  auto const [pick, azimuth, u, unused] = uniform4<double>(rng);
  double const energy = track.energy;
  ShellShare const* const shells =
      world.physics.shells + photon_row(world.physics, site.medium, energy).shells;
  double const binding = math::min(sample_binding_energy(shells, pick), energy);
  deposit(sink, track, site.index, binding);
  sink.add(track.group, photoelectric_cell, 1);
  track = offspring(track, Particle::electron, energy - binding, track.direction, u, rng);
  Action const next = launch_electron(world, site, track, sink);
  if (next != Action::none) {
    track.direction = turned(track.direction, Frame(track.direction).across(azimuth),
                             polar_angle(sample_sauter(energy, rng)));
  }
  return next;
}

/// The track goes on as the positron.
template<class Sink>
HOST_DEVICE Action convert(World const& world, Track& track, Sink& sink) {
  Site const site = site_of(world, track);
  double const available = track.energy - pair_threshold;
  Rng rng = rng_of(world, track);
  auto const [pick, azimuth, u_electron, u_positron] = uniform4<double>(rng);
  Element const& element =
      world.physics
          .elements[pick_element(world.physics, site.medium, Particle::photon, track.energy, pick)];
  double const slower = sample_pair(element, track.energy, site.medium.radiator.lpm_energy, rng);
  double const energy = uniform4<double>(rng).a < 0.5 ? slower : available - slower;
  Vec3d const across = Frame(track.direction).across(azimuth);
  Vec3d const direction = turned(track.direction, across, polar_angle(sample_tsai(energy, rng)));
  Track electron = offspring(track, Particle::electron, energy, direction, u_electron, rng);
  sink.add(track.group, pair_production_cell, 2);
  sink.emit(electron, launch_electron(world, site, electron, sink));
  Angle const angle = polar_angle(sample_tsai(available - energy, rng));
  track = offspring(track, Particle::positron, available - energy,
                    turned(track.direction, -across, angle), u_positron, rng);
  return Action::charged_interior;
}

}  // namespace shower
