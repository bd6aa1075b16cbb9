#pragma once

#include "physics/kinematics.hpp"
#include "physics/scattering/urban_parameters.hpp"

/// Urban's multiple scattering (2006), after the move: the deflection and the displacement.
namespace shower {

/// A finished step, as the deflection sees it. The end values follow from the mean loss.
template<class Real>
struct BasicScatteringStep {
  Real path;
  Real energy;
  Real end_energy;
  Real lambda;
  Real end_lambda;
  Real least_path;        ///< Below this, the width goes as the root of the path.
  Real thickness_factor;  ///< 1 for an electron.
};
using ScatteringStep = BasicScatteringStep<double>;

/// One part of the distribution of w = 1 - cos. All are sampled by the same instructions, which
/// keeps the lanes of a GPU together: with v uniform on (floor, 1), w = offset + scale (v^power -
/// 1) or, where `power` is 0, w = scale ln v.
template<class Real>
struct AngularLaw {
  Real floor;
  Real power;
  Real scale;
  Real offset;

  HOST_DEVICE static AngularLaw isotropic() { return {0, 1, 2, 2}; }

  [[nodiscard]] HOST_DEVICE Real sample(Real u) const {
    Real const logarithm = math::log(math::lerp(floor, Real(1), u));
    Real shape = logarithm;
    if (usually(power != 0)) shape = select(power != 0, math::expm1(power * logarithm), shape);
    return math::fma(scale, shape, offset);
  }
};

template<Wide Real>
HOST_DEVICE AngularLaw<Real> select(MaskFor<Real> mask, AngularLaw<Real> const& a,
                                    AngularLaw<Real> const& b) {
  return {select(mask, a.floor, b.floor), select(mask, a.power, b.power),
          select(mask, a.scale, b.scale), select(mask, a.offset, b.offset)};
}

/// The step in transport mean free paths.
template<class Real = double>
HOST_DEVICE Real optical_depth(BasicScatteringStep<Real> const& step) {
  Real const fall = step.lambda - step.end_lambda;
  auto const steady = math::abs(fall) <= Real(0.01) * step.lambda;
  // The products below could overflow a float.
  if constexpr (Single<Real>) {
    return step.path / select(steady, step.lambda, fall) *
           select(steady, Real(1), math::log(step.lambda / step.end_lambda));
  }
  // One division serves all quotients.
  Real const inverse = math::divide(1, select(steady, step.lambda, fall * step.end_lambda));
  if (!usually(!steady)) return step.path * inverse;
  return step.path * inverse *
         select(steady, Real(1), step.end_lambda * math::log(step.lambda * fall * inverse));
}

/// For large angles: matches the first two moments of the cosine. `mean` is that of 1 - cos.
template<class Real = double>
HOST_DEVICE AngularLaw<Real> wide_law(Same<Real> depth, Same<Real> mean, Same<Real> pick) {
  Real const second = -math::expm1(-Real(2.5) * depth);
  // The cosine's density is (1 + cos)^a, with a = numerator / denominator.
  Real const numerator = 8 - 2 * mean - 6 * second;
  Real const denominator = 2 * (second - mean);
  FirstResult<Real, AngularLaw<Real>> law;
  auto const flat = pick * numerator > (1 - mean) * (numerator + 2 * denominator);
  if (law.settle_some(flat, AngularLaw<Real>::isotropic())) return law.value();
  return law.otherwise({0, math::divide(denominator, numerator + denominator), -2, 0});
}

/// Picks the part of the distribution that a deflection comes from: an exponential core, a
/// power-law tail, or the isotropic part that makes the mean cosine exp(-depth).
template<class Real = double>
HOST_DEVICE AngularLaw<Real> pick_law(BasicUrbanParameters<Real> const& urban,
                                      BasicScatteringStep<Real> const& step, Same<Real> pick) {
  FirstResult<Real, AngularLaw<Real>> law;
  Real const depth = optical_depth(step);
  if (law.settle_some(depth >= 8, AngularLaw<Real>::isotropic())) return law.value();
  Real const mean = -math::expm1(-depth);
  Real const mean_cos = 1 - mean;

  Real const least = math::min(step.least_path, Real(1 * units::mm));
  Real const per_length = urban.inverse_radiation_length * step.thickness_factor;
  Real const highland = math::fma(
      urban.width[1], math::log(math::max(step.path, least) * per_length), urban.width[0]);
  Real const theta2 =
      math::divide(math::square(Real(13.6) * highland) * step.path * per_length *
                       (step.energy + electron_mass<Real>)*(step.end_energy + electron_mass<Real>),
                   momentum_squared<Real>(step.energy) * momentum_squared<Real>(step.end_energy));
  auto const slowed = step.end_energy < step.energy / 2;
  auto const straight = depth < Real(1e-16) || (theta2 < Real(1e-16) && !slowed);
  if (law.settle_some(straight, {0, 0, 0, 0})) return law.value();

  auto const narrow = !slowed && theta2 <= math::square(pi<Real> / 6);
  if (usually(narrow)) {
    // 2 (1 - cos theta).
    Real const x = theta2 * math::polynomial(theta2, 1, -1.0 / 12, 1.0 / 360, -1.0 / 20160);
    Real const v = math::pow(select(step.path > least, depth, math::divide(least, step.lambda)),
                             Real(1.0 / 6));
    Real n = math::fma(urban.tail[3],
                       math::log(math::divide(step.path * urban.inverse_radiation_length, depth)),
                       math::polynomial(v, urban.tail[0], urban.tail[1], urban.tail[2]));
    n = select(math::abs(n - 2) < Real(0.001), Real(2.001), math::max(n, Real(1.9)));
    Real const a = math::exp(-n);
    Real const core_moment = x * (1 - (1 + n) * a);
    auto const fits = narrow && 1 - a - core_moment > Real(0.999) * mean_cos * (1 - a);
    if (usually(fits)) {
      Real const d = math::pow(n * x / 2, n - 1);
      Real const inverse = math::divide(1, (n - 1) * (n - 2));
      // Weights of the core, and of core and tail together, that join them continuously.
      Real const core = (n - 1) * (1 - a);
      Real const both = core + a * n * (1 - d);
      Real const moment = (n - 1) * (core_moment + a * n * (n * x - 2 * d) * (n - 1) * inverse);
      Real const place = pick * math::max(both - moment, both * mean_cos);
      if (law.settle_some(fits && place < core * mean_cos, {a, 0, -x, 0}) ||
          law.settle_some(fits && place < both * mean_cos, {d, (2 - n) * inverse, n * x, n * x}) ||
          law.settle_some(fits, AngularLaw<Real>::isotropic())) {
        return law.value();
      }
    }
  }
  return law.otherwise(wide_law<Real>(depth, mean, pick));
}

/// How far the end of a step lies from the line of its initial direction. `lambda` is the transport
/// mean free path. Floats cannot resolve the difference of the two lengths in a step that is nearly
/// straight, where it is path^2 / (2 lambda).
template<class Real>
HOST_DEVICE Real displacement_length(Real path, Real advance, Real lambda) {
  if constexpr (Single<Real>) {
    if (path < Real(1e-3) * lambda) return Real(0.73) * path * math::sqrt(path / lambda);
  }
  return Real(0.73) * math::root(math::max((path - advance) * (path + advance), Real(0)));
}

inline constexpr double shortest_displacement = 0.05 * units::nm;

/// The azimuth of the displacement from that of the deflection, in turns: the density is
/// exp(-2.16 |psi|) on [-pi, pi].
template<class Real = double>
HOST_DEVICE Real displacement_azimuth(Same<Real> u) {
  constexpr auto reach = Real(0.9988703417569197);  // 1 - exp(-2.16 pi)
  Real const side = math::fma(Real(2), u, Real(-1));
  return math::copysign(math::log(math::fma(-reach, math::abs(side), Real(1))), side) *
         (1 / (Real(2.16) * 2 * pi<Real>));
}

}  // namespace shower
