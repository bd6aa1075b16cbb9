#include "physics/photon/compton.hpp"

namespace shower {
namespace {

double fit(double z, double energy) {
  double const x = energy / electron_mass<>;
  double const p1 = math::polynomial(z, 0.27965, 1.9756e-5, -3.9178e-7);
  double const p2 = math::polynomial(z, -0.18300, -1.0205e-2, 6.8241e-5);
  double const p3 = math::polynomial(z, 6.7527, -7.3913e-2, 6.0480e-5);
  double const p4 = math::polynomial(z, -19.798, 2.7079e-2, 3.0274e-4);
  return z * units::barn *
         (p1 * math::log1p(2 * x) / x +
          math::polynomial(x, p2, p3, p4) / math::polynomial(x, 1, 20, 230, 440));
}

}  // namespace

double compton_cross_section(int z, double energy) {
  if (energy <= compton_cut) return 0;
  double const lowest = (z == 1 ? 40 : 15) * units::keV;
  if (energy >= lowest) return fit(z, energy);
  double const slope = lowest / units::keV * (1 - fit(z, lowest + units::keV) / fit(z, lowest));
  double const curvature = z == 1 ? 0.15 : 0.375 - 0.0556 * math::log<double>(z);
  double const y = math::log(energy / lowest);
  return fit(z, lowest) * math::exp(-y * (slope + curvature * y));
}

}  // namespace shower
