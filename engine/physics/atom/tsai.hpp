#pragma once

#include "core/random.hpp"
#include "core/units.hpp"

namespace shower {

/// 1 - cos in bremsstrahlung and pair production: Urban's fit to Tsai's (1974) distribution, for a
/// lepton of this kinetic energy.
template<class Real = double>
HOST_DEVICE Real sample_tsai(Same<Real> energy, Rng& rng) {
  Real const inverse_gamma = math::divide(electron_mass<Real>, energy + electron_mass<Real>);
  while (true) {
    auto const [pick, u1, u2, unused] = uniform4<Real>(rng);
    Real const angle =
        -(pick < Real(0.25) ? Real(1.6) : Real(1.6) / 3) * math::log(u1 * u2) * inverse_gamma;
    if (angle <= 2) return angle * angle / 2;
  }
}

}  // namespace shower
