#pragma once

#include "physics/action_row.hpp"

/// Annihilation of a positron in flight into two photons (Heitler, 1954).
namespace shower {

/// Per electron.
inline double annihilation_cross_section(double energy) {
  double const gamma = 1 + energy / electron_mass<>;
  double const b = momentum(energy) / electron_mass<>;
  return pi<> * math::square(electron_radius) *
         (math::polynomial(gamma, 1, 4, 1) * math::log(gamma + b) - (gamma + 3) * b) /
         (b * b * (gamma + 1));
}

/// The first photon.
template<class Real = double>
HOST_DEVICE Emission<Real> sample_annihilation(Same<Real> energy, Rng& rng) {
  EXPECT(energy > 0);
  Real const total = energy + 2 * electron_mass<Real>;
  Real const v = math::sqrt(energy / total);
  Real const gamma = 1 + energy * (1 / electron_mass<Real>);
  Real const highest = (1 + v) / 2;
  // The lowest fraction, (1 - v)/2, written without the cancellation.
  Real const lowest = electron_mass<Real> / (2 * total * highest);
  Real const span = math::log(highest / lowest);
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<Real>(rng);
    Real const e = lowest * math::exp(span * u);
    if ((accept + e - 1) * e * math::square(gamma + 1) <= 2 * gamma * e - 1) {
      return {e * total, (electron_mass<Real> / (e * total) - 2 * lowest) / v};
    }
  }
}

/// The mean, in seconds. Geant4 rounds it to 0.12 ns.
inline constexpr double para_positronium_life = 1.25e-10;

/// At rest if the positron has no energy.
struct Annihilation {
  static constexpr ActionRow row{.name = "annihilation",
                                 .geant4_name = "annihil",
                                 .takes = only(Particle::positron),
                                 .makes = only(Particle::photon),
                                 .yields = {.photons = 2}};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    auto const [polar, azimuth, u1, u2] = uniform4<Real>(at.rng);
    Emission<Real> first{electron_mass<Real>, 2 * polar};
    if (track.energy > 0) {
      first = sample_annihilation<Real>(track.energy, at.rng);
    } else {
      at.wait(para_positronium_life);
    }
    auto const angle = polar_angle<Real>(first.one_minus_cos);
    Vec3<Real> const across = at.across(azimuth);
    at.emit(Particle::photon, first.energy, turned(track.direction, across, angle), u1);
    auto const other = recoil_angle(momentum<Real>(track.energy), first.energy, angle);
    // It has more than half a mass, which a float may round away.
    Real const rest =
        math::max(track.energy + 2 * electron_mass<Real> - first.energy, electron_mass<Real> / 2);
    return at.becomes(Particle::photon, rest, turned(track.direction, across, other), u2);
  }
};

}  // namespace shower
