#pragma once

#include "core/particle.hpp"
#include "core/random.hpp"
#include "physics/relativistic_spectrum.hpp"
#include "physics/seltzer_berger.hpp"

/// Bremsstrahlung: dsigma/dk = Z^2 Y(k) k / (k^2 + kp^2), where kp gives the dielectric suppression
/// (Ter-Mikaelian, 1972) and Y is tabulated up to 1 GeV and analytic above.
namespace shower {

struct Material;

inline constexpr double bremsstrahlung_table_limit = 1 * units::GeV;

Radiator make_radiator(Material const& material, double cut);

/// One element of a medium, with what its spectra need.
struct RadiatingAtom {
  Element const& element;
  SeltzerBergerTable const& table;
  Radiator const& radiator;
};

/// Per atom, for photons above the cut. The tables mend the step between the two models.
double bremsstrahlung_cross_section(RadiatingAtom const& atom, Particle lepton, double energy);

/// Per atom: the energy radiated below the cut, times the cross section.
double soft_radiation(RadiatingAtom const& atom, Particle lepton, double energy);

/// Proposes ln(k^2 + kp^2) uniform, which leaves `weight(k)`, at most 1, to accept with.
template<class Weight>
HOST_DEVICE double sample_spectrum(Radiator const& radiator, double energy, Rng& rng,
                                   Weight const& weight) {
  double const kp2 = radiator.plasma_cut_squared(energy);
  double const lowest = math::square(radiator.cut) + kp2;
  double const span = math::log((energy * energy + kp2) / lowest);
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<double>(rng);
    double const k =
        math::sqrt(math::fma(lowest, math::expm1(span * u), math::square(radiator.cut)));
    if (k < energy && accept <= weight(k)) return k;
  }
}

HOST_DEVICE_CALL double sample_relativistic(Element const& element, Radiator const& radiator,
                                            double energy, Rng& rng) {
  RelativisticSpectrum const spectrum(element, radiator, energy);
  double const scale = 1 / spectrum.bound();
  return sample_spectrum(radiator, energy, rng, [&](double k) { return scale * spectrum(k); });
}

/// The photon's energy, or 0 where the spectrum is empty: a table of cross sections can select an
/// interaction a little below its threshold.
HOST_DEVICE double sample_bremsstrahlung(RadiatingAtom const& atom, Particle lepton, double energy,
                                         Rng& rng) {
  Radiator const& radiator = atom.radiator;
  if (energy <= radiator.cut * (1 + 1e-9)) return 0;
  if (energy > bremsstrahlung_table_limit) {
    return sample_relativistic(atom.element, radiator, energy, rng);
  }
  SeltzerBergerSpectrum const spectrum(atom.table, energy);
  double const scale = 1 / spectrum.bound();
  bool const positron = lepton == Particle::positron;
  double const z = atom.element.z;
  double const barrier = positron ? positron_barrier(z, energy - radiator.cut) : 0;
  if (positron && barrier - positron_barrier(z, energy) > positron_barrier_limit) return 0;
  return sample_spectrum(radiator, energy, rng, [&](double k) {
    double const weight = scale * spectrum(k);
    return positron ? weight * math::exp(barrier - positron_barrier(z, energy - k)) : weight;
  });
}

}  // namespace shower
