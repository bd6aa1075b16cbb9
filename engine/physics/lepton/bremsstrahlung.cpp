#include "physics/lepton/bremsstrahlung.hpp"

#include "materials/material.hpp"
#include "physics/quadrature.hpp"

namespace shower {
namespace {

/// Gives `integral` the function k dsigma/dk, less its constant factor.
template<class Integral>
double with_spectrum(RadiatingAtom const& atom, Particle lepton, double energy,
                     Integral const& integral) {
  double const z = atom.element.z;
  double const kp2 = atom.radiator.plasma_cut_squared(energy);
  if (energy > bremsstrahlung_table_limit) {
    RelativisticSpectrum const spectrum(atom.element, atom.radiator, energy);
    return 16.0 / 3 * fine_structure<> * math::square(z * electron_radius) *
           integral([&](double k) { return spectrum(k) / (1 + kp2 / (k * k)); });
  }
  if (energy <= 1 * units::keV) return 0;
  SeltzerBergerSpectrum const spectrum(atom.table, energy);
  double const barrier = positron_barrier(z, energy);
  return 1e-3 * units::barn * z * z / beta_squared(energy) * integral([&](double k) {
           double const value = spectrum(k) / (1 + kp2 / (k * k));
           if (lepton == Particle::electron) return value;
           double const rise = positron_barrier(z, energy - k) - barrier;
           return rise <= positron_barrier_limit ? value * math::exp(-rise) : 0;
         });
}

}  // namespace

Radiator make_radiator(Material const& material, double cut) {
  return {cut,
          4 * pi<> * electron_radius * material.electron_density *
              math::square(hbar_c / electron_mass<>),
          lpm_energy(material.radiation_length)};
}

double bremsstrahlung_cross_section(RadiatingAtom const& atom, Particle lepton, double energy) {
  double const cut = atom.radiator.cut;
  if (energy <= cut) return 0;
  double const span = math::log(energy / cut);
  return with_spectrum(atom, lepton, energy, [&](auto const& spectrum) {
    return integrate([&](double x) { return spectrum(cut * math::exp(x)); }, 0, span,
                     static_cast<int>(0.45 * span) + 4);
  });
}

double soft_radiation(RadiatingAtom const& atom, Particle lepton, double energy) {
  double const highest = math::min(atom.radiator.cut, energy);
  int const panels = static_cast<int>(20 * highest / (energy + electron_mass<>)) + 3;
  return with_spectrum(atom, lepton, energy, [&](auto const& spectrum) {
    return integrate(spectrum, 0, highest, panels);
  });
}

}  // namespace shower
