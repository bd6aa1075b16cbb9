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
                                Same<Real> variance, Same<Real> u, RngFor<Real>& rng) {
  Real const deviation = math::root(variance);
  while (true) {
    Real const offset = deviation * normal(u);
    auto const within = math::abs(offset) <= mean;
    if (all(within)) return mean + offset;
    u = select(within, u, uniform4<Real>(rng, !within).a);
  }
}

template<class Real = double>
HOST_DEVICE Real sample_excitation(BasicNormalTable<Real> const& normal, Same<Real> mean,
                                   Same<Real> level, Same<Real> u, Same<Real> spread,
                                   RngFor<Real>& rng) {
  Real const levels = math::divide(mean, level);
  Real const width =
      math::fma(Real(3.9), math::root(math::min(levels * Real(1.0 / 42), Real(1))), Real(0.1));
  Real const quantum = width * level;
  auto const many = levels > most_collisions * width;
  Real lumped = 0;
  if (usually(many)) {
    Real const sum = select(many, mean, Real(0));
    lumped = bounded_normal(normal, sum, sum * quantum, u, rng);
    if (!usually(!many)) return lumped;
  }
  auto const count = poisson_deviate<Real>(select(many, Real(0), math::divide(levels, width)), u);
  return select(count == 0, lumped, (count + 1 - 2 * spread) * quantum);
}

/// The sum of `count` collisions with density 1/e^2 on [1, 1 / (1 - reach)].
template<class Real = double>
HOST_DEVICE Real sum_collisions(CountFor<Real> count, Same<Real> reach, RngFor<Real>& rng) {
  // Kept as a fraction, a double sum takes one division in all. Floats divide quickly.
  Real numerator = 0;
  Real denominator = 1;
  auto const add = [&](int i, WholeFor<Real, std::uint32_t> word) {
    auto const counts = i < count;
    Real const inverse = math::fma(-reach, to_uniform<Real>(word), Real(1));
    if constexpr (Single<Real>) {
      numerator = math::fma(select(counts, Real(1), Real(0)), 1 / inverse, numerator);
    } else {
      numerator = select(counts, math::fma(numerator, inverse, denominator), numerator);
      denominator = select(counts, denominator * inverse, denominator);
    }
  };
  for (; any(count > 0); count -= 8) {
    auto const bits = rng.next(count > 0);
    for (int i = 0; i < 4; ++i) add(i, bits[i]);
    if (!any(count > 4)) break;
    // With its halves swapped a word is as uniform, and independent in its first 16 bits.
    for (int i = 0; i < 4; ++i) add(4 + i, swap_halves(bits[i]));
  }
  return math::divide(numerator, denominator);
}

/// The loss in a step whose mean loss is `mean`, in collisions of at most `hardest`. The lanes that
/// have no part in a term give it a mean of 0, for which it is 0 and draws nothing.
template<class Real = double>
HOST_DEVICE Real sample_loss(BasicNormalTable<Real> const& normal, Same<Real> mean,
                             Same<Real> hardest, Same<Real> excitation_energy, RngFor<Real>& rng) {
  constexpr auto e0 = Real(fluctuation_quantum);
  auto const steady = mean < e0 || hardest <= e0;
  if (!usually(!steady)) return mean;
  auto const [u_excite, u_spread, u_soft, u_count] = uniform4<Real>(rng, !steady);
  // The model is sampled for mean / scale, which widens it where the cut is low.
  Real const widened = hardest + math::min(Real(0.5 * units::keV), hardest / 2);
  Real const inverse = math::divide(1, widened * hardest);
  Real const per_hardest = mean * hardest * inverse;  // mean / (scale hardest)
  Real const inverse_hardest = widened * inverse;
  auto const excites = !steady && hardest > excitation_energy;
  Real loss = 0;
  if (usually(excites)) {
    loss = sample_excitation(normal, select(excites, Real(0.44) * per_hardest * hardest, Real(0)),
                             excitation_energy, u_excite, u_spread, rng);
  }

  Real const ratio = hardest * (1 / e0);
  Real const rate =
      math::divide(select(excites, Real(0.56), Real(1)) * per_hardest, math::log(ratio));
  Real collisions = select(steady, Real(0), rate * (ratio - 1));
  Real softest = 1;  // Of the collisions that are drawn singly, in units of e0.
  auto const many = collisions > most_collisions;
  if (usually(many)) {
    Real const total = most_collisions + collisions;
    softest =
        select(many, math::divide(ratio * total, most_collisions * ratio + collisions), softest);
    Real const share = math::divide(collisions, total);
    Real const lumped = collisions * share;
    Real const sum = rate * ratio * math::log(softest);
    Real const variance = math::max(lumped * softest - math::divide(sum * sum, lumped), Real(0));
    loss += e0 * bounded_normal(normal, select(many, sum, Real(0)), select(many, variance, Real(0)),
                                u_soft, rng);
    collisions = select(many, most_collisions * share, collisions);
  }
  Real const lowest = softest * e0;
  loss += lowest * sum_collisions<Real>(poisson_deviate<Real>(collisions, u_count),
                                        1 - lowest * inverse_hardest, rng);
  return select(steady, mean, loss * widened * inverse_hardest);
}

}  // namespace shower
