#pragma once

#include "core/math.hpp"
#include "core/units.hpp"

/// The Landau-Pomeranchuk-Migdal effect (Migdal, 1956; Stanev et al., 1982; Klein, 1999).
namespace shower {

inline double lpm_energy(double radiation_length) {
  return radiation_length * fine_structure<> * math::square(electron_mass<>) / (4 * pi<> * hbar_c);
}

/// Migdal's functions. All are 1 without suppression.
struct Suppression {
  double xi = 1;
  double g = 1;
  double phi = 1;
};

HOST_DEVICE_CALL Suppression stanev_functions(double s) {
  double const s2 = s * s;
  double const phi = s < 1.55 ? -math::expm1(-6 * s * (1 + (3 - pi<>)*s) +
                                             s * s2 / math::polynomial(s, 0.623, 0.796, 0.658))
                              : 1 - 0.01190476 / (s2 * s2);
  if (s < 0.415827) {
    double const psi =
        -math::expm1(-4 * s - 8 * s2 / math::polynomial(s, 1, 3.936, 4.97, -0.05, 7.5));
    return {1, 3 * psi - 2 * phi, phi};
  }
  if (s >= 1.9156) return {1, 1 - 0.0230655 / (s2 * s2), phi};
  double const x = math::polynomial(s, -0.160723, 3.755030, -1.798138, 0.672827, -0.120772);
  return {1, 1 - 2 / (math::exp(2 * x) + 1), phi};
}

/// Geant4 interpolates G and phi linearly between multiples of 0.05, which alters them near s = 0.
HOST_DEVICE Suppression suppression(double s, double xi) {
  Suppression result;
  if (s < 2) {
    int const node = static_cast<int>(20 * s);
    Suppression const low = stanev_functions(0.05 * node);
    Suppression const high = stanev_functions(0.05 * (node + 1));
    result.g = math::lerp(low.g, high.g, 20 * s - node);
    result.phi = math::lerp(low.phi, high.phi, 20 * s - node);
  } else {
    result = stanev_functions(s);
  }
  result.xi = xi * result.phi > 1 || s > 0.57 ? 1 / result.phi : xi;
  return result;
}

/// Stanev's explicit form of xi, in terms of s' and the logarithm of s1 = (Z^(1/3) / 184)^2.
HOST_DEVICE double stanev_xi(double s_prime, double log_s1) {
  if (s_prime > 1) return 1;
  double const l = log_s1 + math::detail::ln2 / 2;
  double const h = math::log(s_prime) / l;
  return h >= 1 ? 2 : 1 + h - 0.08 * (1 - h) * h * (2 - h) / l;
}

}  // namespace shower
