#pragma once

#include "physics/atom/relaxation.hpp"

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
HOST_DEVICE ShellShare const* sample_shell(ShellShare const* shell, Same<Real> u) {
  while (u > shell->cumulative) ++shell;
  return shell;
}

/// 1 - cos of the photoelectron, by Sauter's (1931) K-shell distribution. `energy` is the
/// electron's or, as in Geant4, the photon's. Sampled as in PENELOPE.
template<class Real = double>
HOST_DEVICE Real sample_sauter(Same<Real> energy, Rng& rng) {
  if (energy > Real(100 * units::MeV)) return 0;
  Real const tau = energy * (1 / electron_mass<Real>);
  Real const beta_gamma = math::root(tau * (tau + 2));
  Real const a = math::divide(1, beta_gamma * (tau + 1 + beta_gamma));  // 1/beta - 1
  Real const b = beta_gamma * tau * (tau - 1) / 2;
  Real const bound = 2 * (a * b + 1);
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<Real>(rng);
    Real const w =
        math::divide(2 * a * (2 * u + (a + 2) * math::root(u)), math::square(a + 2) - 4 * u);
    if (accept * bound * (a + w) <= a * (2 - w) * (b * (a + w) + 1)) return w;
  }
}

/// The binding energy stays on the spot, unless the atom `Relaxes`.
template<bool Relaxes, class At, class Real = typename At::Real>
HOST_DEVICE Action absorb(At& at) {
  auto& track = at.track;
  auto const [pick, azimuth, u, unused] = uniform4<Real>(at.rng);
  Real const energy = track.energy;
  ShellShare const* const shell = sample_shell<Real>(at.shells(), pick);
  Real const binding = math::min<Real>(shell->binding_energy, energy);
  if constexpr (Relaxes) {
    relax(at, at.physics().absorbers[shell - at.physics().shells], binding);
  } else {
    at.deposit(binding);
  }
  Action const next = at.becomes(Particle::electron, energy - binding, track.direction, u);
  // Most end at once, and need no direction.
  if (track.energy > 0) {
    Real const w = sample_sauter<Real>(Relaxes ? track.energy : energy, at.rng);
    track.direction = turned(track.direction, at.across(azimuth), polar_angle<Real>(w));
  }
  return next;
}

struct Photoelectric {
  static constexpr ActionRow row{.name = "photoelectric",
                                 .geant4_name = "phot",
                                 .takes = only(Particle::photon),
                                 .makes = only(Particle::electron) | only(Particle::photon),
                                 .yields = {.charged = 1}};

  template<class At>
  HOST_DEVICE static Action interact(At& at) {
    return absorb<false>(at);
  }
};

struct RelaxingPhotoelectric {
  using Replaces = Photoelectric;
  static constexpr Yields yields{1 + relaxation_yields.charged, relaxation_yields.photons};

  template<class At>
  HOST_DEVICE static Action interact(At& at) {
    return absorb<true>(at);
  }
};

}  // namespace shower
