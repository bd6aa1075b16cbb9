#pragma once

#include "core/units.hpp"
#include "physics/deviates.hpp"

/// Fluctuations of the continuous loss: Urban's model (Lassila-Perini and Urban, 1995) with the one
/// excitation level of Geant4 11.4.
namespace shower {

/// The softest ionisation.
inline constexpr double fluctuation_quantum = 10 * units::eV;
/// More collisions than this in a step are lumped into a normal deviate.
inline constexpr double most_collisions = 8;

/// A normal deviate that lies within [0, 2 mean]. In this model the mean is always more than 2.8
/// standard deviations, so a second draw is rare.
HOST_DEVICE double bounded_normal(NormalTable const& normal, double mean, double variance, double u,
                                  Rng& rng) {
  double const deviation = math::sqrt(variance);
  while (true) {
    double const offset = deviation * normal(u);
    if (math::abs(offset) <= mean) return mean + offset;
    u = uniform4<double>(rng).a;
  }
}

HOST_DEVICE double sample_excitation(NormalTable const& normal, double mean, double level, double u,
                                     double spread, Rng& rng) {
  double const levels = mean / level;
  double const width = math::fma(3.9, math::sqrt(math::min(levels * (1.0 / 42), 1.0)), 0.1);
  double const quantum = width * level;
  if (levels > most_collisions * width) return bounded_normal(normal, mean, mean * quantum, u, rng);
  int const count = poisson_deviate(levels / width, u);
  return count == 0 ? 0 : (count + 1 - 2 * spread) * quantum;
}

/// The sum of `count` collisions with density 1/e^2 on [1, 1 / (1 - reach)].
HOST_DEVICE double sum_collisions(int count, double reach, Rng& rng) {
  // Kept as a fraction, the sum takes one division in all.
  double numerator = 0;
  double denominator = 1;
  for (; count > 0; count -= 4) {
    Rng::Block const bits = rng.next();
    for (int i = 0; i < 4; ++i) {
      if (i < count) {
        double const inverse = math::fma(-reach, to_uniform(bits[i]), 1.0);
        numerator = math::fma(numerator, inverse, denominator);
        denominator *= inverse;
      }
    }
  }
  return numerator / denominator;
}

/// The loss in a step whose mean loss is `mean`, in collisions of at most `hardest`.
HOST_DEVICE double sample_loss(NormalTable const& normal, double mean, double hardest,
                               double excitation_energy, Rng& rng) {
  constexpr double e0 = fluctuation_quantum;
  if (mean < e0 || hardest <= e0) return mean;
  auto const [u_excite, u_spread, u_soft, u_count] = uniform4<double>(rng);
  // The model is sampled for mean / scale, which widens it where the cut is low.
  double const widened = hardest + math::min(0.5 * units::keV, hardest / 2);
  double const inverse = 1 / (widened * hardest);
  double const per_hardest = mean * hardest * inverse;  // mean / (scale hardest)
  double const inverse_hardest = widened * inverse;
  bool const excites = hardest > excitation_energy;
  double loss = excites ? sample_excitation(normal, 0.44 * per_hardest * hardest, excitation_energy,
                                            u_excite, u_spread, rng)
                        : 0;

  double const ratio = hardest * (1 / e0);
  double const rate = (excites ? 0.56 : 1) * per_hardest / math::log(ratio);
  double collisions = rate * (ratio - 1);
  double softest = 1;  // Of the collisions that are drawn singly, in units of e0.
  if (collisions > most_collisions) {
    softest = ratio * (most_collisions + collisions) / (most_collisions * ratio + collisions);
    double const share = collisions / (most_collisions + collisions);
    double const lumped = collisions * share;
    double const sum = rate * ratio * math::log(softest);
    double const variance = math::max(lumped * softest - sum * sum / lumped, 0.0);
    loss += e0 * bounded_normal(normal, sum, variance, u_soft, rng);
    collisions = most_collisions * share;
  }
  double const lowest = softest * e0;
  loss += lowest *
          sum_collisions(poisson_deviate(collisions, u_count), 1 - lowest * inverse_hardest, rng);
  return loss * widened * inverse_hardest;
}

}  // namespace shower
