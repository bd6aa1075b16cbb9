#pragma once

#include "physics/kinematics.hpp"
#include "physics/urban_parameters.hpp"

/// Urban's multiple scattering (2006), after the move: the deflection and the displacement.
namespace shower {

/// A finished step, as the deflection sees it. The end values follow from the mean loss.
struct ScatteringStep {
  double path;
  double energy;
  double end_energy;
  double lambda;
  double end_lambda;
  double least_path;        ///< Below this, the width goes as the root of the path.
  double thickness_factor;  ///< 1 for an electron.
};

/// One part of the distribution of w = 1 - cos. All are sampled by the same instructions, which
/// keeps the lanes of a GPU together: with v uniform on (floor, 1), w = offset + scale (v^power -
/// 1) or, where `power` is 0, w = scale ln v.
struct AngularLaw {
  double floor;
  double power;
  double scale;
  double offset;

  HOST_DEVICE static AngularLaw isotropic() { return {0, 1, 2, 2}; }

  [[nodiscard]] HOST_DEVICE double sample(double u) const {
    double const logarithm = math::log(math::lerp(floor, 1.0, u));
    return math::fma(scale, power == 0 ? logarithm : math::expm1(power * logarithm), offset);
  }
};

/// The step in transport mean free paths.
HOST_DEVICE double optical_depth(ScatteringStep const& step) {
  double const fall = step.lambda - step.end_lambda;
  if (math::abs(fall) <= 0.01 * step.lambda) return step.path / step.lambda;
  // One division serves both quotients.
  double const inverse = 1 / (fall * step.end_lambda);
  return step.path * step.end_lambda * inverse * math::log(step.lambda * fall * inverse);
}

/// For large angles: matches the first two moments of the cosine. `mean` is that of 1 - cos.
HOST_DEVICE AngularLaw wide_law(double depth, double mean, double pick) {
  double const second = -math::expm1(-2.5 * depth);
  // The cosine's density is (1 + cos)^a, with a = numerator / denominator.
  double const numerator = 8 - 2 * mean - 6 * second;
  double const denominator = 2 * (second - mean);
  if (pick * numerator > (1 - mean) * (numerator + 2 * denominator)) return AngularLaw::isotropic();
  return {0, denominator / (numerator + denominator), -2, 0};
}

/// Picks the part of the distribution that a deflection comes from: an exponential core, a
/// power-law tail, or the isotropic part that makes the mean cosine exp(-depth).
HOST_DEVICE AngularLaw pick_law(UrbanParameters const& urban, ScatteringStep const& step,
                                double pick) {
  double const depth = optical_depth(step);
  if (depth >= 8) return AngularLaw::isotropic();
  double const mean = -math::expm1(-depth);
  double const mean_cos = 1 - mean;

  double const least = math::min(step.least_path, 1 * units::mm);
  double const per_length = urban.inverse_radiation_length * step.thickness_factor;
  double const highland = math::fma(
      urban.width[1], math::log(math::max(step.path, least) * per_length), urban.width[0]);
  double const theta2 = math::square(13.6 * highland) * step.path * per_length *
                        (step.energy + electron_mass<>)*(step.end_energy + electron_mass<>) /
                        (momentum_squared(step.energy) * momentum_squared(step.end_energy));
  bool const slowed = step.end_energy < step.energy / 2;
  if (depth < 1e-16 || (theta2 < 1e-16 && !slowed)) return {0, 0, 0, 0};

  if (!slowed && theta2 <= math::square(pi<> / 6)) {
    // 2 (1 - cos theta).
    double const x = theta2 * math::polynomial(theta2, 1, -1.0 / 12, 1.0 / 360, -1.0 / 20160);
    double const v = math::pow(step.path > least ? depth : least / step.lambda, 1.0 / 6);
    double n =
        math::fma(urban.tail[3], math::log(step.path * urban.inverse_radiation_length / depth),
                  math::polynomial(v, urban.tail[0], urban.tail[1], urban.tail[2]));
    n = math::abs(n - 2) < 0.001 ? 2.001 : math::max(n, 1.9);
    double const a = math::exp(-n);
    double const core_moment = x * (1 - (1 + n) * a);
    if (1 - a - core_moment > 0.999 * mean_cos * (1 - a)) {
      double const d = math::pow(n * x / 2, n - 1);
      double const inverse = 1 / ((n - 1) * (n - 2));
      // Weights of the core, and of core and tail together, that join them continuously.
      double const core = (n - 1) * (1 - a);
      double const both = core + a * n * (1 - d);
      double const moment = (n - 1) * (core_moment + a * n * (n * x - 2 * d) * (n - 1) * inverse);
      double const place = pick * math::max(both - moment, both * mean_cos);
      if (place < core * mean_cos) return {a, 0, -x, 0};
      if (place < both * mean_cos) return {d, (2 - n) * inverse, n * x, n * x};
      return AngularLaw::isotropic();
    }
  }
  return wide_law(depth, mean, pick);
}

/// How far the end of a step lies from the line of its initial direction.
HOST_DEVICE double displacement_length(double path, double advance) {
  return 0.73 * math::sqrt(math::max((path - advance) * (path + advance), 0.0));
}

inline constexpr double shortest_displacement = 0.05 * units::nm;

/// The azimuth of the displacement from that of the deflection, in turns: the density is
/// exp(-2.16 |psi|) on [-pi, pi].
HOST_DEVICE double displacement_azimuth(double u) {
  constexpr double reach = 0.9988703417569197;  // 1 - exp(-2.16 pi)
  double const side = math::fma(2.0, u, -1.0);
  return math::copysign(math::log(math::fma(-reach, math::abs(side), 1.0)), side) *
         (1 / (2.16 * 2 * pi<>));
}

}  // namespace shower
