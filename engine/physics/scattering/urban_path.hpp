#pragma once

#include "core/units.hpp"
#include "physics/deviates.hpp"
#include "physics/scattering/urban_parameters.hpp"

/// Urban's multiple scattering (2006), before the move: the "use safety" step limit, and the
/// conversion between the true path and the mean advance along the initial direction.
namespace shower {

inline constexpr double shortest_scattering_path = 0.01 * units::nm;

/// Two lengths that a track keeps from one boundary to the next.
template<class Float>
struct BasicScatteringLimits {
  Float cap = 0;  ///< 0 until they are set.
  Float least = static_cast<float>(0.1 * units::nm);
};
using ScatteringLimits = BasicScatteringLimits<float>;
template<class Real>
using LimitsFor = BasicScatteringLimits<FloatFor<Real>>;

template<class Real = double>
HOST_DEVICE LimitsFor<Real> make_scattering_limits(BasicUrbanParameters<Real> const& urban,
                                                   Same<Real> energy, Same<Real> range,
                                                   Same<Real> lambda) {
  Real const cap = Real(0.04) * math::max(range, lambda) *
                   math::max(math::fma(lambda, Real(0.25 / units::mm), Real(0.75)), Real(1));
  Real const elastic =
      math::divide(Real(0.001) * lambda,
                   math::polynomial(energy, Real(0.002), urban.elastic[0], urban.elastic[1]));
  Real const slow = math::min(math::fma(energy, Real(0.5 / (5 * units::keV)), Real(0.5)), Real(1));
  Real const least =
      math::max(elastic * urban.elastic_steps * slow, Real(shortest_scattering_path));
  // Both are kept within the range of a float.
  return {math::to_float(math::min(cap, Real(1e30))), math::to_float(math::min(least, Real(1e30)))};
}

/// Whether no boundary is within reach, so that the step needs neither limit nor displacement.
template<class Real = double>
HOST_DEVICE MaskFor<Real> deep_inside(BasicUrbanParameters<Real> const& urban, Same<Real> path,
                                      Same<Real> range, Same<Real> safety) {
  return path < Real(shortest_scattering_path) || range * urban.reach < safety ||
         (path == range && range < safety);
}

/// `path`, or less if scattering limits it.
template<class Real = double>
HOST_DEVICE Real limit_path(BasicNormalTable<Real> const& normal, LimitsFor<Real> limits,
                            Same<Real> path, Same<Real> range, Same<Real> safety, Same<Real> u) {
  Real const least = limits.least;
  Real const limit = math::max(
      select(range > safety, math::max<Real>(limits.cap, Real(0.6) * safety), range), least);
  if (!usually(limit < path)) return path;
  Real const drawn = math::fma(Real(0.1) * (limit - least), normal(u), limit);
  return select(limit >= path, path, math::clamp(drawn, least, path));
}

/// Converts for a transport mean free path that falls linearly, as lambda (1 - slope t).
template<class Real>
class BasicPathConversion {
 public:
  /// `slope` is 0 for a step that is short against the range.
  HOST_DEVICE BasicPathConversion(Real lambda, Real slope) : lambda_(lambda), slope_(slope) {}

  [[nodiscard]] HOST_DEVICE Real advance(Real path) const {
    auto const straight = path < Real(1 * units::nm);
    if (!usually(!straight)) return path;
    // Both cases are scale (1 - e^exponent), and share a division.
    auto const falls = slope_ != 0;
    Real const product = slope_ * lambda_;
    Real const inverse = math::divide(1, select(falls, product * (1 + product), lambda_));
    Real exponent = -path * inverse;
    Real scale = lambda_;
    if (usually(falls)) {
      Real const left =
          math::max(math::fma(-slope_, path, Real(1)), Real(Single<Real> ? 1e-30 : 1e-300));
      exponent = select(falls, math::square(1 + product) * inverse * math::log(left), exponent);
      scale = select(falls, scale * (product * inverse), scale);
    }
    return select(straight, path,
                  math::min(math::min(-scale * math::expm1(exponent), lambda_), path));
  }

  /// The true path of a step that was planned as `path` and cut short at `advance`.
  [[nodiscard]] HOST_DEVICE Real path(Real advance, Real planned) const {
    FirstResult<Real, Real> result;
    if (result.settle(advance < Real(1 * units::nm), advance)) return result.value();
    Real const product = math::max(slope_, Real(0)) * lambda_;
    Real const fall = math::divide(advance * (1 + product), lambda_);
    if (result.settle(fall >= 1, planned)) return result.value();
    Real const logarithm = math::log1p(-fall);
    Real path = -lambda_ * logarithm;
    if (any(slope_ > 0)) {
      path = select(
          slope_ > 0,
          math::divide(-math::expm1(math::divide(logarithm * product, 1 + product)), slope_), path);
    }
    return result.otherwise(math::clamp(path, advance, planned));
  }

 private:
  Real lambda_;
  Real slope_;
};
using PathConversion = BasicPathConversion<double>;

}  // namespace shower
