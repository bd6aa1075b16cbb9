#include "physics/lepton/ionisation.hpp"

#include "materials/material.hpp"
#include "physics/lepton/inner_shells.hpp"

namespace shower {
namespace {

/// Twice Bethe's logarithm, without the density effect.
double bracket(Material const& material, Particle lepton, double energy, double cut) {
  constexpr double m = electron_mass<>;
  double const tau = energy / m;
  double const beta2 = beta_squared(energy);
  double const d = math::min(cut, max_transfer(lepton, energy)) / m;
  double f = 0;
  if (lepton == Particle::electron) {
    f = -1 - beta2 + math::log((tau - d) * d) + tau / (tau - d) +
        (d * d / 2 + (2 * tau + 1) * math::log1p(-d / tau)) / math::square(tau + 1);
  } else {
    double const series =
        math::polynomial(1 / (tau + 2), tau + 2 * d, -1.5 * d * d, -d * (1 - d * d / 3),
                         -d * d * (0.5 - tau * d / 3 + d * d / 4));
    f = math::log(tau * d) - beta2 / tau * series;
  }
  return math::log(2 * (tau + 2) * math::square(m / material.mean_excitation_energy)) + f;
}

double berger_seltzer(Material const& material, InnerShells const& shells, Particle lepton,
                      double energy, double cut) {
  double const corrected = bracket(material, lepton, energy, cut) -
                           material.density_effect.correction(momentum(energy) / electron_mass<>) +
                           2 * shells.correction(bracket(material, lepton, energy, energy) / 2);
  return math::max(
      collision_constant * material.electron_density / beta_squared(energy) * corrected, 0.0);
}

}  // namespace

double collision_stopping_power(Material const& material, InnerShells const& shells,
                                Particle lepton, double energy, double cut) {
  double const lowest = 0.25 * units::keV * math::sqrt(material.mean_z);
  if (energy >= lowest) return berger_seltzer(material, shells, lepton, energy, cut);
  double const v = energy / lowest;
  return berger_seltzer(material, shells, lepton, lowest, cut) *
         (v > 0.25 ? 1 / math::sqrt(v) : 1.4 * math::sqrt(v) / (0.1 + v));
}

double ionisation_cross_section(Particle lepton, double energy, double cut) {
  double const a = cut / energy;
  double const b = max_transfer(lepton, 1);
  if (a >= b) return 0;
  double const gamma = 1 + energy / electron_mass<>;
  double const beta2 = beta_squared(energy);
  if (lepton == Particle::electron) {
    double const h = MollerShape(gamma).h;
    return collision_constant / (beta2 * energy) *
           ((b - a) * (1 - h + 1 / (a * b) + 1 / ((1 - a) * (1 - b))) -
            h * math::log(b * (1 - a) / (a * (1 - b))));
  }
  BhabhaShape const s(gamma);
  double const mean =
      1 / (beta2 * a * b) + s.b2 - s.b3 * (a + b) / 2 + s.b4 * (a * a + a * b + b * b) / 3;
  return collision_constant / energy * ((b - a) * mean - s.b1 * math::log(b / a));
}

}  // namespace shower
