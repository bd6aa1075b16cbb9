#pragma once

#include "core/particle.hpp"
#include "core/random.hpp"
#include "physics/kinematics.hpp"

/// Collisions with electrons: Moller and Bhabha scattering above the cut (Messel and Crawford,
/// 1970), and the Berger-Seltzer stopping power below it (ICRU Report 37).
namespace shower {

struct Material;

/// Of two electrons, the faster counts as the one that came in.
HOST_DEVICE double max_transfer(Particle lepton, double energy) {
  return lepton == Particle::electron ? energy / 2 : energy;
}

double collision_stopping_power(Material const& material, Particle lepton, double energy,
                                double cut);

/// Per electron, for knock-on electrons above `cut`.
double ionisation_cross_section(Particle lepton, double energy, double cut);

/// x^2 times the density of the fraction x that an electron hands over.
class MollerShape {
 public:
  HOST_DEVICE explicit MollerShape(double gamma) : h((2 * gamma - 1) / (gamma * gamma)) {}

  HOST_DEVICE double operator()(double x) const {
    return 1 - h * x + x * x * (1 - h + (1 - h * (1 - x)) / math::square(1 - x));
  }
  [[nodiscard]] HOST_DEVICE double bound() const { return (*this)(0.5); }

  double h;
};

/// The same for a positron.
class BhabhaShape {
 public:
  HOST_DEVICE explicit BhabhaShape(double gamma) : beta2(1 - 1 / (gamma * gamma)) {
    double const y = 1 / (gamma + 1);
    double const c = 1 - 2 * y;
    b1 = 2 - y * y;
    b2 = c * (3 + y * y);
    b4 = c * c * c;
    b3 = b4 + c * c;
  }

  HOST_DEVICE double operator()(double x) const {
    return 1 + beta2 * x * math::polynomial(x, -b1, b2, -b3, b4);
  }
  HOST_DEVICE static double bound() { return 1; }

  double beta2;
  double b1;
  double b2;
  double b3;
  double b4;
};

template<class Shape>
HOST_DEVICE double sample_fraction(Shape const& shape, double low, double high, Rng& rng) {
  double const bound = shape.bound();
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<double>(rng);
    double const x = low * high / math::lerp(low, high, u);
    if (accept * bound <= shape(x)) return x;
  }
}

/// The knock-on electron.
HOST_DEVICE Emission sample_knock_on(Particle lepton, double energy, double cut, Rng& rng) {
  EXPECT(max_transfer(lepton, energy) > cut);
  double const gamma = 1 + energy * (1 / electron_mass<>);
  double const x = lepton == Particle::electron
                       ? sample_fraction(MollerShape(gamma), cut / energy, 0.5, rng)
                       : sample_fraction(BhabhaShape(gamma), cut / energy, 1.0, rng);
  double const sin2 = 2 * electron_mass<> * (1 - x) / (x * energy + 2 * electron_mass<>);
  return {x * energy, sin2 / (1 + math::sqrt(1 - sin2))};
}

}  // namespace shower
