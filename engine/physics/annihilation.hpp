#pragma once

#include "core/random.hpp"
#include "physics/kinematics.hpp"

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
HOST_DEVICE BasicEmission<Real> sample_annihilation(Same<Real> energy, Rng& rng) {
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

}  // namespace shower
