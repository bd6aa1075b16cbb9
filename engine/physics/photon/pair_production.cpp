#include "physics/photon/pair_production.hpp"

#include "physics/quadrature.hpp"

namespace shower {
namespace {

double fitted_cross_section(double z, double energy) {
  constexpr double lowest = 1.5 * units::MeV;
  double const x = math::log(math::max(energy, lowest) / electron_mass<>);
  double const f1 = math::polynomial(x, 878.42, -1962.5, 1294.9, -200.28, 12.575, -0.28333);
  double const f2 = math::polynomial(x, -10.342, 17.692, -8.2381, 1.3063, -0.090815, 0.0023586);
  double const f3 = math::polynomial(x, -452.63, 1116.1, -867.49, 217.73, -20.467, 0.65372);
  double const onset = math::min((energy - pair_threshold) / (lowest - pair_threshold), 1.0);
  return math::max((z + 1) * math::polynomial(z, f3, f1, f2), 0.0) * onset * onset * 1e-6 *
         units::barn;
}

}  // namespace

double pair_cross_section(Element const& element, double energy, double lpm_energy) {
  if (energy <= pair_threshold) return 0;
  if (energy < pair_fit_limit) return fitted_cross_section(element.z, energy);
  PairSharing const sharing(element, energy, lpm_energy);
  auto const density = [&](double e) {
    auto const [h1, h2] = sharing.screened(e);
    auto const [xi, g, phi] = sharing.suppressed(e);
    double const product = 2 * e * (1 - e);
    return math::max(xi / 12 * ((1 - product) * (2 * phi + g) * h1 + product * g * h2), 0.0);
  };
  double const elastic = element.elastic + (element.z < 5 ? 0 : math::log(184 / 184.15));
  double const electrons = element.inelastic / (elastic - element.coulomb);
  return 8 * fine_structure<> * math::square(electron_radius) * element.z *
         (element.z + electrons) * integrate(density, sharing.lowest(), 0.5, 2);
}

}  // namespace shower
