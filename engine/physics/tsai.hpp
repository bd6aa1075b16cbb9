#pragma once

#include "core/random.hpp"
#include "core/units.hpp"

namespace shower {

/// 1 - cos in bremsstrahlung and pair production: Urban's fit to Tsai's (1974) distribution, for a
/// lepton of this kinetic energy.
HOST_DEVICE double sample_tsai(double energy, Rng& rng) {
  double const inverse_gamma = electron_mass<> / (energy + electron_mass<>);
  while (true) {
    auto const [pick, u1, u2, unused] = uniform4<double>(rng);
    double const angle = -(pick < 0.25 ? 1.6 : 1.6 / 3) * math::log(u1 * u2) * inverse_gamma;
    if (angle <= 2) return angle * angle / 2;
  }
}

}  // namespace shower
