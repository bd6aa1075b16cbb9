#pragma once

#include "core/units.hpp"
#include "physics/deviates.hpp"
#include "physics/urban_parameters.hpp"

/// Urban's multiple scattering (2006), before the move: the "use safety" step limit, and the
/// conversion between the true path and the mean advance along the initial direction.
namespace shower {

inline constexpr double shortest_scattering_path = 0.01 * units::nm;

/// Two lengths that a track keeps from one boundary to the next.
struct ScatteringLimits {
  float cap = 0;  ///< 0 until they are set.
  float least = static_cast<float>(0.1 * units::nm);
};

HOST_DEVICE ScatteringLimits make_scattering_limits(UrbanParameters const& urban, double energy,
                                                    double range, double lambda) {
  double const cap =
      0.04 * math::max(range, lambda) * math::max(math::fma(lambda, 0.25 / units::mm, 0.75), 1.0);
  double const elastic =
      0.001 * lambda / math::polynomial(energy, 0.002, urban.elastic[0], urban.elastic[1]);
  double const slow = math::min(math::fma(energy, 0.5 / (5 * units::keV), 0.5), 1.0);
  double const least = math::max(elastic * urban.elastic_steps * slow, shortest_scattering_path);
  // Both are kept within the range of a float.
  return {static_cast<float>(math::min(cap, 1e30)), static_cast<float>(math::min(least, 1e30))};
}

/// Whether no boundary is within reach, so that the step needs neither limit nor displacement.
HOST_DEVICE bool deep_inside(UrbanParameters const& urban, double path, double range,
                             double safety) {
  return path < shortest_scattering_path || range * urban.reach < safety ||
         (path == range && range < safety);
}

/// `path`, or less if scattering limits it.
HOST_DEVICE double limit_path(NormalTable const& normal, ScatteringLimits limits, double path,
                              double range, double safety, double u) {
  double const least = limits.least;
  double const limit =
      math::max(range > safety ? math::max<double>(limits.cap, 0.6 * safety) : range, least);
  if (limit >= path) return path;
  return math::clamp(math::fma(0.1 * (limit - least), normal(u), limit), least, path);
}

/// Converts for a transport mean free path that falls linearly, as lambda (1 - slope t).
class PathConversion {
 public:
  /// `slope` is 0 for a step that is short against the range.
  HOST_DEVICE PathConversion(double lambda, double slope) : lambda_(lambda), slope_(slope) {}

  [[nodiscard]] HOST_DEVICE double advance(double path) const {
    if (path < 1 * units::nm) return path;
    // Both cases are scale (1 - e^exponent), and share a division.
    double const product = slope_ * lambda_;
    double const inverse = 1 / (slope_ == 0 ? lambda_ : product * (1 + product));
    double exponent = -path * inverse;
    double scale = lambda_;
    if (slope_ != 0) {
      exponent = math::square(1 + product) * inverse *
                 math::log(math::max(math::fma(-slope_, path, 1.0), 1e-300));
      scale *= product * inverse;
    }
    return math::min(math::min(-scale * math::expm1(exponent), lambda_), path);
  }

  /// The true path of a step that was planned as `path` and cut short at `advance`.
  [[nodiscard]] HOST_DEVICE double path(double advance, double planned) const {
    if (advance < 1 * units::nm) return advance;
    double const product = math::max(slope_, 0.0) * lambda_;
    double const fall = advance * (1 + product) / lambda_;
    if (fall >= 1) return planned;
    double const logarithm = math::log1p(-fall);
    double const path = slope_ > 0 ? -math::expm1(logarithm * product / (1 + product)) / slope_
                                   : -lambda_ * logarithm;
    return math::clamp(path, advance, planned);
  }

 private:
  double lambda_;
  double slope_;
};

}  // namespace shower
