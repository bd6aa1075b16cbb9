#pragma once

#include "physics/annihilation.hpp"
#include "physics/compton.hpp"
#include "physics/pair_production.hpp"
#include "physics/tsai.hpp"
#include "transport/charged_step.hpp"

/// The discrete interactions: each samples its model, and turns the result into tracks.
namespace shower {

/// A new track where `parent` is. `u` gives its distance to the first candidate.
template<class Real = double>
HOST_DEVICE BasicTrack<Real> offspring(BasicTrack<Real> const& parent, Particle particle,
                                       Same<Real> energy, Vec3<Real> direction, Same<Real> u,
                                       Rng& rng) {
  BasicTrack<Real> child = parent;
  child.direction = direction;
  child.particle = particle;
  child.stalls = 0;
  child.energy = energy;
  child.stream = rng.branch();
  child.paths = exponential_deviate<Real>(u);
  child.limits = {};
  return child;
}

/// The first action of a new electron. One whose first step would certainly be its last, in this
/// volume, is ended here with the same deposit.
template<class Sink, class Real>
HOST_DEVICE Action launch_electron(BasicWorld<Real> const& world, SiteFor<Sink, Real> const& site,
                                   BasicTrack<Real>& electron, Sink& sink) {
  if (electron.energy > Real(tracking_cut)) {
    auto const start = site.tables(world, Particle::electron).at(electron.energy);
    if (start.range > Real(final_range) || electron.paths < start.range * start.bound ||
        (DosimetrySink<Sink> && world.dose.resolves(start.range)) ||
        start.range >=
            clearance_at(world.geometry, site.volume, electron.position, 2 * start.range)) {
      return Action::charged_interior;
    }
  }
  sink.count(Counter::charged_steps);
  return stop(electron, site.index, sink);
}

template<class Sink, class Real>
HOST_DEVICE Action radiate(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  auto const& physics = world.physics;
  auto const& medium = site_for<Sink>(world, track).medium;
  Rng rng = rng_of(world, track);
  auto const [pick, azimuth, u, unused] = uniform4<Real>(rng);
  std::uint32_t const element = pick_element(physics, medium, track.particle, track.energy, pick);
  Real const k = sample_bremsstrahlung<Real>(
      {physics.elements[element], physics.seltzer_berger[element], medium.radiator}, track.particle,
      track.energy, rng);
  if (k == 0) return Action::charged_interior;
  auto const angle = polar_angle<Real>(sample_tsai<Real>(track.energy, rng));
  Vec3<Real> const across = BasicFrame<Real>(track.direction).across(azimuth);
  sink.add(track.group, bremsstrahlung_cell, 1);
  sink.emit(offspring(track, Particle::photon, k, turned(track.direction, across, angle), u, rng),
            Action::photon_flight);
  track.direction =
      turned(track.direction, across, recoil_angle(momentum<Real>(track.energy), k, angle));
  track.energy -= k;
  return Action::charged_interior;
}

template<class Sink, class Real>
HOST_DEVICE Action knock_on(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  auto const site = site_for<Sink>(world, track);
  // The tables can select an interaction a little below its threshold.
  Real const cut = site.medium.electron_cut;
  if (max_transfer<Real>(track.particle, track.energy) <= cut) return Action::charged_interior;
  Rng rng = rng_of(world, track);
  auto const emission = sample_knock_on<Real>(track.particle, track.energy, cut, rng);
  auto const [azimuth, u, unused1, unused2] = uniform4<Real>(rng);
  auto const angle = polar_angle<Real>(emission.one_minus_cos);
  Vec3<Real> const across = BasicFrame<Real>(track.direction).across(azimuth);
  BasicTrack<Real> electron = offspring(track, Particle::electron, emission.energy,
                                        turned(track.direction, across, angle), u, rng);
  sink.add(track.group, ionisation_cell, 1);
  sink.emit(electron, launch_electron(world, site, electron, sink));
  track.direction =
      turned(track.direction, across,
             recoil_angle(momentum<Real>(track.energy), momentum<Real>(emission.energy), angle));
  track.energy = math::max(track.energy - emission.energy, Real(0));
  return Action::charged_interior;
}

/// At rest if the positron has no energy. The track goes on as the second photon.
template<class Sink, class Real>
HOST_DEVICE Action annihilate(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  Rng rng = rng_of(world, track);
  auto const [polar, azimuth, u1, u2] = uniform4<Real>(rng);
  BasicEmission<Real> first{electron_mass<Real>, 2 * polar};
  if (track.energy > 0) first = sample_annihilation<Real>(track.energy, rng);
  auto const angle = polar_angle<Real>(first.one_minus_cos);
  Vec3<Real> const across = BasicFrame<Real>(track.direction).across(azimuth);
  sink.add(track.group, annihilation_cell, 2);
  sink.emit(offspring(track, Particle::photon, first.energy, turned(track.direction, across, angle),
                      u1, rng),
            Action::photon_flight);
  auto const other = recoil_angle(momentum<Real>(track.energy), first.energy, angle);
  // It has more than half a mass, which a float may round away.
  Real const rest =
      math::max(track.energy + 2 * electron_mass<Real> - first.energy, electron_mass<Real> / 2);
  track = offspring(track, Particle::photon, rest, turned(track.direction, across, other), u2, rng);
  return Action::photon_flight;
}

/// Makes a scattering Rayleigh's with that process's share of the chance, and says whether it did.
template<class Real>
HOST_DEVICE bool scatter_coherently(BasicPhysicsView<Real> const& physics,
                                    BasicMediumTables<Real> const& medium, BasicTrack<Real>& track,
                                    Rng& rng) {
  Real const energy = track.energy;
  auto const [kind, pick, azimuth, u] = uniform4<Real>(rng);
  auto const& row = photon_row(physics, medium, energy);
  Real const both = row.compton(energy) - row.photoelectric(energy);
  if (kind * both >= physics.rayleigh_rows[&row - physics.photon_rows](energy)) return false;
  std::uint32_t const element = pick_by_shares(
      physics, medium, physics.rayleigh_shares[&medium - physics.media], energy, pick);
  auto const angle =
      polar_angle<Real>(sample_rayleigh<Real>(physics.form_factors[element], energy, rng));
  track.direction =
      turned(track.direction, BasicFrame<Real>(track.direction).across(azimuth), angle);
  track.paths = exponential_deviate<Real>(u);
  return true;
}

template<class Sink, class Real>
HOST_DEVICE Action scatter_photon(BasicWorld<Real> const& world, BasicTrack<Real>& track,
                                  Sink& sink) {
  auto const site = site_for<Sink>(world, track);
  Rng rng = rng_of(world, track);
  if constexpr (DosimetrySink<Sink>) {
    if (world.physics.rayleigh_rows != nullptr &&
        scatter_coherently(world.physics, site.medium, track, rng)) {
      return Action::photon_flight;
    }
  }
  auto const photon = sample_compton<Real>(track.energy, rng);
  auto const [azimuth, u_electron, u_photon, unused] = uniform4<Real>(rng);
  auto const angle = polar_angle<Real>(photon.one_minus_cos);
  Vec3<Real> const across = BasicFrame<Real>(track.direction).across(azimuth);
  Real const given = math::max(track.energy - photon.energy, Real(0));
  if (given > Real(compton_cut)) {
    auto const recoil = recoil_angle(track.energy, photon.energy, angle);
    BasicTrack<Real> electron = offspring(track, Particle::electron, given,
                                          turned(track.direction, across, recoil), u_electron, rng);
    sink.add(track.group, compton_cell, 1);
    sink.emit(electron, launch_electron(world, site, electron, sink));
  } else {
    deposit(sink, track, site.index, given);
  }
  track.energy = photon.energy;
  if (photon.energy <= Real(compton_cut)) return stop(track, site.index, sink);
  track.direction = turned(track.direction, across, angle);
  track.paths = exponential_deviate<Real>(u_photon);
  return Action::photon_flight;
}

/// The track goes on as the photoelectron. The binding energy stays on the spot.
template<class Sink, class Real>
HOST_DEVICE Action absorb(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  auto const site = site_for<Sink>(world, track);
  Rng rng = rng_of(world, track);
  auto const [pick, azimuth, u, unused] = uniform4<Real>(rng);
  Real const energy = track.energy;
  ShellShare const* const shells =
      world.physics.shells + photon_row(world.physics, site.medium, energy).shells;
  Real const binding = math::min(sample_binding_energy<Real>(shells, pick), energy);
  deposit(sink, track, site.index, binding);
  sink.add(track.group, photoelectric_cell, 1);
  track = offspring(track, Particle::electron, energy - binding, track.direction, u, rng);
  Action const next = launch_electron(world, site, track, sink);
  if (next != Action::none) {
    track.direction = turned(track.direction, BasicFrame<Real>(track.direction).across(azimuth),
                             polar_angle<Real>(sample_sauter<Real>(energy, rng)));
  }
  return next;
}

/// The track goes on as the positron.
template<class Sink, class Real>
HOST_DEVICE Action convert(BasicWorld<Real> const& world, BasicTrack<Real>& track, Sink& sink) {
  auto const site = site_for<Sink>(world, track);
  Real const available = track.energy - Real(pair_threshold);
  Rng rng = rng_of(world, track);
  auto const [pick, azimuth, u_electron, u_positron] = uniform4<Real>(rng);
  auto const& element =
      world.physics
          .elements[pick_element(world.physics, site.medium, Particle::photon, track.energy, pick)];
  Real const slower = sample_pair(element, track.energy, site.medium.radiator.lpm_energy, rng);
  Real const energy = uniform4<Real>(rng).a < Real(0.5) ? slower : available - slower;
  Vec3<Real> const across = BasicFrame<Real>(track.direction).across(azimuth);
  Vec3<Real> const direction =
      turned(track.direction, across, polar_angle<Real>(sample_tsai<Real>(energy, rng)));
  BasicTrack<Real> electron =
      offspring(track, Particle::electron, energy, direction, u_electron, rng);
  sink.add(track.group, pair_production_cell, 2);
  sink.emit(electron, launch_electron(world, site, electron, sink));
  auto const angle = polar_angle<Real>(sample_tsai<Real>(available - energy, rng));
  track = offspring(track, Particle::positron, available - energy,
                    turned(track.direction, -across, angle), u_positron, rng);
  return Action::charged_interior;
}

}  // namespace shower
