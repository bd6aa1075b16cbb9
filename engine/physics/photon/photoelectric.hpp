#pragma once

#include "materials/atomic_data.hpp"
#include "physics/action_row.hpp"

namespace shower {

/// Per atom: the sum over the subshells of EPDL97.
inline double photoelectric_cross_section(int z, double energy) {
  double sum = 0;
  for (Subshell const& shell : photoelectric_subshells(z)) sum += shell.cross_section(energy);
  return sum;
}

/// One of the subshells of a material that can absorb a photon, the likeliest first.
struct alignas(8) ShellShare {
  float cumulative;  ///< Above 1 for the last.
  float binding_energy;
};

template<class Real = double>
HOST_DEVICE Real sample_binding_energy(ShellShare const* shell, Same<Real> u) {
  while (u > shell->cumulative) ++shell;
  return shell->binding_energy;
}

/// 1 - cos of the photoelectron, by Sauter's (1931) K-shell distribution, which Geant4 evaluates
/// at the photon's energy. Sampled as in PENELOPE.
template<class Real = double>
HOST_DEVICE Real sample_sauter(Same<Real> energy, Rng& rng) {
  if (energy > Real(100 * units::MeV)) return 0;
  Real const tau = energy * (1 / electron_mass<Real>);
  Real const beta_gamma = math::sqrt(tau * (tau + 2));
  Real const a = 1 / (beta_gamma * (tau + 1 + beta_gamma));  // 1/beta - 1
  Real const b = beta_gamma * tau * (tau - 1) / 2;
  Real const bound = 2 * (a * b + 1);
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<Real>(rng);
    Real const w = 2 * a * (2 * u + (a + 2) * math::sqrt(u)) / (math::square(a + 2) - 4 * u);
    if (accept * bound * (a + w) <= a * (2 - w) * (b * (a + w) + 1)) return w;
  }
}

/// The binding energy stays on the spot.
struct Photoelectric {
  static constexpr ActionRow row{.name = "photoelectric",
                                 .geant4_name = "phot",
                                 .takes = only(Particle::photon),
                                 .makes = only(Particle::electron),
                                 .yields = {.charged = 1}};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    auto const [pick, azimuth, u, unused] = uniform4<Real>(at.rng);
    Real const energy = track.energy;
    Real const binding = math::min(sample_binding_energy<Real>(at.shells(), pick), energy);
    at.deposit(binding);
    Action const next = at.becomes(Particle::electron, energy - binding, track.direction, u);
    // Most end at once, and need no direction.
    if (track.energy > 0) {
      track.direction = turned(track.direction, at.across(azimuth),
                               polar_angle<Real>(sample_sauter<Real>(energy, at.rng)));
    }
    return next;
  }
};

}  // namespace shower
