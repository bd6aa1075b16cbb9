#include "physics/scattering/urban_parameters.hpp"

#include "materials/material.hpp"
#include "physics/kinematics.hpp"

namespace shower {

UrbanParameters make_urban_parameters(Material const& material, Particle lepton) {
  using math::polynomial;
  double const z = material.mean_z;
  double const z6 = math::pow(z, 1.0 / 6);
  double const z3 = z6 * z6;
  double const c0 = polynomial(z6, 0.990395, -0.168386, 0.093286);
  return {
      polynomial(math::sqrt(z), 0.9628, -0.084848, 0.0043769),
      1 / material.radiation_length,
      {c0 * (1 - 0.08778 / z), c0 * (0.04078 + 1.7315e-4 * z)},
      {polynomial(z3, 2.3785, -0.41981, 0.0631), polynomial(z3, 0.47526, 1.7694, -0.33885),
       polynomial(z3, 0.23683, -1.8111, 0.32774), polynomial(z3, 0.017888, 0.019659, -0.0026664)},
      {27.725 / (1 + 0.203 * z), 6.152 / (1 + 0.111 * z)},
      lepton == Particle::electron ? 0.87 * z3 * z3 : 0.7 * math::sqrt(z)};
}

double positron_thickness_factor(double mean_z, double energy) {
  double const z = mean_z;
  double const beta = math::sqrt(beta_squared(energy));
  double const slow =
      (0.994 - 0.00408 * z) *
      -math::expm1(-math::min(beta, 0.6) * math::polynomial(1 / z, 7.16, 52.6, 365));
  double const fast = 1 - 0.00447 * z + 0.00121 * z * math::exp(113 * (math::max(beta, 0.9) - 1));
  return math::polynomial(z, 1.41125, -0.0186427, 1.84035e-4) *
         math::lerp(slow, fast, math::clamp((beta - 0.6) / 0.3, 0.0, 1.0));
}

}  // namespace shower
