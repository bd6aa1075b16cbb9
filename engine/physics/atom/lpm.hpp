#pragma once

#include "core/single_math.hpp"
#include "core/units.hpp"

/// The Landau-Pomeranchuk-Migdal effect (Migdal, 1956; Stanev et al., 1982; Klein, 1999).
namespace shower {

inline double lpm_energy(double radiation_length) {
  return radiation_length * fine_structure<> * math::square(electron_mass<>) / (4 * pi<> * hbar_c);
}

/// Migdal's functions. All are 1 without suppression.
template<class Real>
struct Suppression {
  Real xi = 1;
  Real g = 1;
  Real phi = 1;
};

template<class Real = double>
HOST_DEVICE_CALL Suppression<Real> stanev_functions(Same<Real> s) {
  Real const s2 = s * s;
  Real const phi = s < Real(1.55) ? -math::expm1(-6 * s * (1 + (3 - pi<Real>)*s) +
                                                 s * s2 / math::polynomial(s, 0.623, 0.796, 0.658))
                                  : 1 - Real(0.01190476) / (s2 * s2);
  if (s < Real(0.415827)) {
    Real const psi =
        -math::expm1(-4 * s - 8 * s2 / math::polynomial(s, 1, 3.936, 4.97, -0.05, 7.5));
    return {1, 3 * psi - 2 * phi, phi};
  }
  if (s >= Real(1.9156)) return {1, 1 - Real(0.0230655) / (s2 * s2), phi};
  Real const x = math::polynomial(s, -0.160723, 3.755030, -1.798138, 0.672827, -0.120772);
  return {1, 1 - 2 / (math::exp(2 * x) + 1), phi};
}

/// Geant4 interpolates G and phi linearly between multiples of 0.05, which alters them near s = 0.
template<class Real = double>
HOST_DEVICE Suppression<Real> suppression(Same<Real> s, Same<Real> xi) {
  Suppression<Real> result;
  if (s < 2) {
    auto const node = static_cast<Real>(static_cast<int>(20 * s));
    auto const low = stanev_functions<Real>(Real(0.05) * node);
    auto const high = stanev_functions<Real>(Real(0.05) * (node + 1));
    result.g = math::lerp(low.g, high.g, 20 * s - node);
    result.phi = math::lerp(low.phi, high.phi, 20 * s - node);
  } else {
    result = stanev_functions<Real>(s);
  }
  result.xi = xi * result.phi > 1 || s > Real(0.57) ? 1 / result.phi : xi;
  return result;
}

/// Stanev's explicit form of xi, in terms of s' and the logarithm of s1 = (Z^(1/3) / 184)^2.
template<class Real = double>
HOST_DEVICE Real stanev_xi(Same<Real> s_prime, Same<Real> log_s1) {
  if (s_prime > 1) return 1;
  Real const l = log_s1 + Real(math::detail::ln2) / 2;
  Real const h = math::log(s_prime) / l;
  return h >= 1 ? 2 : 1 + h - Real(0.08) * (1 - h) * h * (2 - h) / l;
}

}  // namespace shower
