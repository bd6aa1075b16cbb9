#pragma once

#include "core/units.hpp"
#include "physics/deviates.hpp"

/// Fluctuations of the continuous loss: Urban's model (Lassila-Perini and Urban, 1995) with the one
/// excitation level of Geant4 11.4.
namespace shower {

/// The softest ionisation.
inline constexpr double fluctuation_quantum = 10 * units::eV;
/// More collisions than this in a step are lumped into a normal deviate.
inline constexpr int most_collisions = 8;

/// A normal deviate that lies within [0, 2 mean]. In this model the mean is always more than 2.8
/// standard deviations, so a second draw is rare.
template<class Real = double>
HOST_DEVICE Real bounded_normal(BasicNormalTable<Real> const& normal, Same<Real> mean,
                                Same<Real> variance, Same<Real> u, Rng& rng) {
  Real const deviation = math::sqrt(variance);
  while (true) {
    Real const offset = deviation * normal(u);
    if (math::abs(offset) <= mean) return mean + offset;
    u = uniform4<Real>(rng).a;
  }
}

template<class Real = double>
HOST_DEVICE Real sample_excitation(BasicNormalTable<Real> const& normal, Same<Real> mean,
                                   Same<Real> level, Same<Real> u, Same<Real> spread, Rng& rng) {
  Real const levels = mean / level;
  Real const width =
      math::fma(Real(3.9), math::sqrt(math::min(levels * Real(1.0 / 42), Real(1))), Real(0.1));
  Real const quantum = width * level;
  if (levels > most_collisions * width) return bounded_normal(normal, mean, mean * quantum, u, rng);
  int const count = poisson_deviate<Real>(levels / width, u);
  return count == 0 ? 0 : (count + 1 - 2 * spread) * quantum;
}

/// The sum of `count` collisions with density 1/e^2 on [1, 1 / (1 - reach)].
template<class Real = double>
HOST_DEVICE Real sum_collisions(int count, Same<Real> reach, Rng& rng) {
  // Kept as a fraction, a double sum takes one division in all. Floats divide quickly.
  Real numerator = 0;
  Real denominator = 1;
  for (; count > 0; count -= 4) {
    Rng::Block const bits = rng.next();
    for (int i = 0; i < 4; ++i) {
      if (i < count) {
        Real const inverse = math::fma(-reach, to_uniform<Real>(bits[i]), Real(1));
        if constexpr (Single<Real>) {
          numerator += 1 / inverse;
        } else {
          numerator = math::fma(numerator, inverse, denominator);
          denominator *= inverse;
        }
      }
    }
  }
  return numerator / denominator;
}

/// The loss in a step whose mean loss is `mean`, in collisions of at most `hardest`.
template<class Real = double>
HOST_DEVICE Real sample_loss(BasicNormalTable<Real> const& normal, Same<Real> mean,
                             Same<Real> hardest, Same<Real> excitation_energy, Rng& rng) {
  constexpr auto e0 = Real(fluctuation_quantum);
  if (mean < e0 || hardest <= e0) return mean;
  auto const [u_excite, u_spread, u_soft, u_count] = uniform4<Real>(rng);
  // The model is sampled for mean / scale, which widens it where the cut is low.
  Real const widened = hardest + math::min(Real(0.5 * units::keV), hardest / 2);
  Real const inverse = 1 / (widened * hardest);
  Real const per_hardest = mean * hardest * inverse;  // mean / (scale hardest)
  Real const inverse_hardest = widened * inverse;
  bool const excites = hardest > excitation_energy;
  Real loss = excites ? sample_excitation(normal, Real(0.44) * per_hardest * hardest,
                                          excitation_energy, u_excite, u_spread, rng)
                      : 0;

  Real const ratio = hardest * (1 / e0);
  Real const rate = (excites ? Real(0.56) : 1) * per_hardest / math::log(ratio);
  Real collisions = rate * (ratio - 1);
  Real softest = 1;  // Of the collisions that are drawn singly, in units of e0.
  if (collisions > most_collisions) {
    softest = ratio * (most_collisions + collisions) / (most_collisions * ratio + collisions);
    Real const share = collisions / (most_collisions + collisions);
    Real const lumped = collisions * share;
    Real const sum = rate * ratio * math::log(softest);
    Real const variance = math::max(lumped * softest - sum * sum / lumped, Real(0));
    loss += e0 * bounded_normal(normal, sum, variance, u_soft, rng);
    collisions = most_collisions * share;
  }
  Real const lowest = softest * e0;
  loss += lowest * sum_collisions<Real>(poisson_deviate<Real>(collisions, u_count),
                                        1 - lowest * inverse_hardest, rng);
  return loss * widened * inverse_hardest;
}

}  // namespace shower
