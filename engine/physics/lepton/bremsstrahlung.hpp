#pragma once

#include "physics/action_row.hpp"
#include "physics/atom/tsai.hpp"
#include "physics/lepton/relativistic_spectrum.hpp"
#include "physics/lepton/seltzer_berger.hpp"

/// Bremsstrahlung: dsigma/dk = Z^2 Y(k) k / (k^2 + kp^2), where kp gives the dielectric suppression
/// (Ter-Mikaelian, 1972) and Y is tabulated up to 1 GeV and analytic above.
namespace shower {

struct Material;

inline constexpr double bremsstrahlung_table_limit = 1 * units::GeV;

Radiator make_radiator(Material const& material, double cut);

/// One element of a medium, with what its spectra need.
template<class Real>
struct BasicRadiatingAtom {
  BasicElement<Real> const& element;
  BasicSeltzerBergerTable<Real> const& table;
  BasicRadiator<Real> const& radiator;
};
using RadiatingAtom = BasicRadiatingAtom<double>;

/// Per atom, for photons above the cut. The tables mend the step between the two models.
double bremsstrahlung_cross_section(RadiatingAtom const& atom, Particle lepton, double energy);

/// Per atom: the energy radiated below the cut, times the cross section.
double soft_radiation(RadiatingAtom const& atom, Particle lepton, double energy);

/// Proposes ln(k^2 + kp^2) uniform, which leaves `weight(k)`, at most 1, to accept with.
template<class Weight, class Real>
HOST_DEVICE Real sample_spectrum(BasicRadiator<Real> const& radiator, Same<Real> energy, Rng& rng,
                                 Weight const& weight) {
  Real const kp2 = radiator.plasma_cut_squared(energy);
  Real const lowest = math::square(radiator.cut) + kp2;
  Real const span = math::log(math::divide(energy * energy + kp2, lowest));
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<Real>(rng);
    Real const k = math::root(math::fma(lowest, math::expm1(span * u), math::square(radiator.cut)));
    if (k < energy && accept <= weight(k)) return k;
  }
}

template<class Real = double>
HOST_DEVICE_CALL Real sample_relativistic(BasicElement<Real> const& element,
                                          BasicRadiator<Real> const& radiator, Same<Real> energy,
                                          Rng& rng) {
  RelativisticSpectrum<Real> const spectrum(element, radiator, energy);
  Real const scale = 1 / spectrum.bound();
  return sample_spectrum(radiator, energy, rng, [&](Real k) { return scale * spectrum(k); });
}

/// The photon's energy, or 0 where the spectrum is empty: a table of cross sections can select an
/// interaction a little below its threshold.
template<class Real = double>
HOST_DEVICE Real sample_bremsstrahlung(BasicRadiatingAtom<Real> const& atom, Particle lepton,
                                       Same<Real> energy, Rng& rng) {
  auto const& radiator = atom.radiator;
  if (energy <= radiator.cut * Real(Single<Real> ? 1 + 1e-5 : 1 + 1e-9)) return 0;
  if (energy > Real(bremsstrahlung_table_limit)) {
    return rng.lend(
        [&](Rng& lent) { return sample_relativistic(atom.element, radiator, energy, lent); });
  }
  SeltzerBergerSpectrum<Real> const spectrum(atom.table, energy);
  Real const scale = math::divide(1, spectrum.bound());
  bool const positron = lepton == Particle::positron;
  Real const z = atom.element.z;
  Real const barrier = positron ? positron_barrier<Real>(z, energy - radiator.cut) : 0;
  if (positron && barrier - positron_barrier<Real>(z, energy) > Real(positron_barrier_limit))
    return 0;
  return sample_spectrum(radiator, energy, rng, [&](Real k) {
    Real const weight = scale * spectrum(k);
    return positron ? weight * math::exp(barrier - positron_barrier<Real>(z, energy - k)) : weight;
  });
}

struct Bremsstrahlung {
  static constexpr ActionRow row{.name = "bremsstrahlung",
                                 .geant4_name = "eBrem",
                                 .takes = charged_particles,
                                 .makes = only(Particle::photon),
                                 .yields = {.charged = 1, .photons = 1}};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    auto const [pick, azimuth, u, unused] = uniform4<Real>(at.rng);
    std::uint32_t const element = at.pick_element(pick);
    Real const k =
        sample_bremsstrahlung<Real>({at.physics().elements[element],
                                     at.physics().seltzer_berger[element], at.medium().radiator},
                                    track.particle, track.energy, at.rng);
    if (k == 0) return at.goes_on();
    auto const angle = polar_angle<Real>(sample_tsai<Real>(track.energy, at.rng));
    Vec3<Real> const across = at.across(azimuth);
    at.emit(Particle::photon, k, turned(track.direction, across, angle), u);
    track.direction =
        turned(track.direction, across, recoil_angle(momentum<Real>(track.energy), k, angle));
    track.energy -= k;
    return at.goes_on();
  }
};

}  // namespace shower
