#pragma once

#include "physics/action_row.hpp"

namespace shower {

/// Products of Compton scattering with no more than this are deposited on the spot.
inline constexpr double compton_cut = 100 * units::eV;

/// Per atom: Geant4's empirical fit, which includes binding.
double compton_cross_section(int z, double energy);

/// The photon after Klein-Nishina scattering off a free electron at rest.
/// Mixes the densities 1/eps and eps, then rejects (Butcher and Messel, 1960). `weight(1 - cos)`,
/// at most 1, is a further factor.
template<class Real, class Weight>
HOST_DEVICE Emission<Real> sample_compton(Same<Real> energy, Rng& rng, Weight const& weight) {
  EXPECT(energy > 0);
  Real const k = energy * (1 / electron_mass<Real>);
  Real const eps_min = math::divide(1, 1 + 2 * k);
  Real const weight_inverse = -math::log(eps_min);
  Real const weight_linear = (1 - eps_min * eps_min) / 2;
  while (true) {
    auto const [pick, u, accept, unused] = uniform4<Real>(rng);
    Real const eps = pick * (weight_inverse + weight_linear) < weight_inverse
                         ? math::exp(-weight_inverse * u)
                         : math::root(1 - 2 * weight_linear * u);
    Real const w = math::min(math::divide(1 - eps, k * eps), Real(2));
    Real const sum = 1 + eps * eps;
    if (accept * sum <= (sum - eps * w * (2 - w)) * weight(w)) return {eps * energy, w};
  }
}

template<class Real = double>
HOST_DEVICE Emission<Real> sample_compton(Same<Real> energy, Rng& rng) {
  return sample_compton<Real>(energy, rng, [](Real) { return Real(1); });
}

/// The electron leaves along the transfer, with what the photon has lost less its `binding`.
template<class At, class Real>
HOST_DEVICE Action end_compton(At& at, Emission<Real> photon, Real binding) {
  auto& track = at.track;
  auto const [azimuth, u_electron, u_photon, unused] = uniform4<Real>(at.rng);
  auto const angle = polar_angle<Real>(photon.one_minus_cos);
  Vec3<Real> const across = at.across(azimuth);
  Real const given = math::max(track.energy - photon.energy - binding, Real(0));
  if (given > Real(compton_cut)) {
    auto const recoil = recoil_angle(track.energy, photon.energy, angle);
    at.emit(Particle::electron, given, turned(track.direction, across, recoil), u_electron);
  } else {
    at.deposit(given);
  }
  track.energy = photon.energy;
  if (photon.energy <= Real(compton_cut)) return at.stops();
  track.direction = turned(track.direction, across, angle);
  return at.flies_on(u_photon);
}

struct Compton {
  static constexpr ActionRow row{.name = "compton",
                                 .geant4_name = "compt",
                                 .takes = only(Particle::photon),
                                 .makes = only(Particle::electron) | only(Particle::photon),
                                 .yields = {.charged = 1, .photons = 1}};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    return end_compton(at, sample_compton<Real>(at.track.energy, at.rng), Real(0));
  }
};

}  // namespace shower
