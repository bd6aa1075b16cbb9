#include "physics/tables/production_cuts.hpp"

#include "physics/kinematics.hpp"

namespace shower {
namespace {

constexpr double lowest = 990 * units::eV;
constexpr double highest = 10 * units::GeV;
constexpr int intervals = 350;

/// The energy at which `length(energy)`, called at each node in turn, reaches the cut.
template<class Length>
double energy_at(double range_cut, Length length) {
  double const step = math::log(highest / lowest) / intervals;
  double last_energy = 0;
  double last_length = 0;
  for (int node = 0; node <= intervals; ++node) {
    double const energy = lowest * math::exp(node * step);
    double const reached = length(energy);
    if (reached >= range_cut) {
      return math::lerp(last_energy, energy, (range_cut - last_length) / (reached - last_length));
    }
    last_energy = energy;
    last_length = reached;
  }
  return highest;
}

double rough_stopping_number(double z, double energy) {
  constexpr double low = 10 * units::keV;
  double const tau = math::max(energy, low) / electron_mass<>;
  double const beta2 = beta_squared(math::max(energy, low));
  double const excitation = 1.6e-5 * math::pow(z, 0.9) / electron_mass<>;
  double const collisions =
      z / beta2 *
      (math::log((tau + 2) * math::square(tau / excitation)) + 1 - beta2 +
       (0.5 + tau * tau / 4 - (1 + 2 * tau) * math::log(2.0)) / math::square(tau + 1));
  if (energy < low) return collisions * math::sqrt(low / energy);
  return collisions + 0.1 * z * (z + 1) * (0.02 - 5.7e-5 * z) *
                          (1 + 0.072 * math::log(energy / units::GeV)) * tau / beta2;
}

/// In barn.
double rough_absorption(double z, double k) {
  double const log_z = math::log(z);
  double const ka = 0.2 * math::exp(-7.355 / math::sqrt(z));
  double const kb = math::polynomial(1 / z, 0.552, 218.5, 557.17);
  double const s2 = math::polynomial(log_z, 0.2651, -0.1501, 0.02283) * z * z;
  double const sb = math::polynomial(log_z, 0.01239, 0.005585, -0.000923) * z * math::sqrt(z);
  if (k >= kb) {
    return sb + (7.55e-5 - 5.42e-7 * z) * z * z * z * math::log(k / kb) / math::log(100 / kb);
  }
  if (k >= 0.2) {
    return sb * math::pow(s2 / sb, math::square(math::log(kb / k) / math::log(kb / 0.2)));
  }
  double const sa = s2 * math::exp(0.042 * z * math::square(math::log(0.2 / math::max(k, ka))));
  if (k >= ka) return sa;
  return sa *
         math::pow(300 * z * z / sa, math::log(ka / math::max(k, 0.001)) / math::log(ka / 0.001));
}

}  // namespace

double electron_threshold(Material const& material, double range_cut) {
  double last_energy = 0;
  double last_power = 0;
  double range = 0;
  double threshold = energy_at(range_cut, [&](double energy) {
    double power = 0;
    for (auto const& [z, atoms] : material.elements) {
      power += collision_constant * atoms * rough_stopping_number(z, energy);
    }
    range += 2 * (energy - last_energy) / (power + last_power);
    last_energy = energy;
    last_power = power;
    return range;
  });
  constexpr double low = 30 * units::keV;
  if (threshold < low) {
    threshold /= 1 + (1 - threshold / low) * 0.025 * units::mm / (range_cut * material.density);
  }
  return math::clamp(threshold, lowest, highest);
}

double photon_threshold(Material const& material, double range_cut) {
  double const threshold = energy_at(range_cut, [&](double energy) {
    double absorption = 0;
    for (auto const& [z, atoms] : material.elements) {
      absorption += atoms * rough_absorption(z, energy) * units::barn;
    }
    return 5 / absorption;
  });
  return math::clamp(threshold, lowest, highest);
}

}  // namespace shower
