#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/units.hpp"

namespace shower {

/// Decides how many primaries start in each round, to hold the tracks in flight near a target.
/// A shower is at its widest some tens of rounds after its start, so this steers by where the
/// population is heading. It affects speed alone.
class Admission {
 public:
  Admission(double target, double primary_energy)
      : target_(target),
        rate_(target / (4 + rounds_per_mev * primary_energy / units::MeV)),
        credit_(target / (4 + tracks_per_mev * primary_energy / units::MeV)) {}

  /// Call once a round. The result is at least 1 when nothing is in flight.
  std::uint64_t next(double population) {
    growth_ += (population - population_ - growth_) / 8;
    population_ = population;
    double const expected = population + horizon * std::max(growth_, 0.0);
    double const ratio = std::clamp(target_ / (expected + 1), 0.25, 2.0);
    // While the population climbs steeply, it does not yet show what the present rate leads to.
    if (ratio < 1 || expected <= 1.5 * population) {
      rate_ = std::clamp(rate_ * std::pow(ratio, 1 / horizon), 1e-4, target_);
    }
    if (population < 1.25 * target_) credit_ += rate_ * std::min(ratio, 1.25);
    if (population == 0) credit_ = std::max(credit_, 1.0);
    double const whole = std::floor(credit_);
    credit_ -= whole;
    return static_cast<std::uint64_t>(whole);
  }

 private:
  /// A first guess at the rounds that all the tracks of a shower spend in flight.
  static constexpr double rounds_per_mev = 4;
  /// More than a shower has in flight at its widest. It sets how many start in the first round.
  static constexpr double tracks_per_mev = 0.15;
  static constexpr double horizon = 48;  ///< In rounds.

  double target_;
  double rate_;    ///< Primaries per round that would hold the target.
  double credit_;  ///< Primaries that may start now.
  double population_ = 0;
  double growth_ = 0;  ///< Per round, smoothed.
};

}  // namespace shower
