#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/units.hpp"

namespace shower {

/// Decides how many primaries start in each round, to hold the tracks in flight near a target. It
/// affects speed alone.
///
/// A shower is at its widest tens of rounds after its start, or hundreds if it first crosses a
/// tracker. So the rate stays at a guess until the first showers are over, and the rounds that this
/// took set how slowly it is steered from then on.
class Admission {
 public:
  Admission(double target, double primary_energy)
      : target_(target),
        primary_energy_(primary_energy),
        rate_(target / (4 + rounds_per_mev * primary_energy / units::MeV)),
        credit_(first_credit()) {}

  /// Begins again with nothing in flight, at the rate that it has found. Returns false if it has
  /// found none for such a run.
  bool resume(double target, double primary_energy) {
    if (lag_ == 0 || target != target_ || primary_energy != primary_energy_) return false;
    credit_ = first_credit();
    peak_ = 0;
    steers_from_ = rounds_ + static_cast<std::uint64_t>(lag_);
    return true;
  }

  /// Whether `next` has a use for the energy in flight in the coming round.
  [[nodiscard]] bool needs_energy() const { return lag_ == 0 && rounds_ > 0 && rounds_ % 4 == 0; }

  /// Call once a round. The result is at least 1 when nothing is in flight.
  std::uint64_t next(double population, double energy = 0) {
    if (needs_energy() && (energy <= started_ * primary_energy_ / 2 || population > target_)) {
      lag_ = std::max(static_cast<double>(rounds_), least_lag);
    }
    ++rounds_;
    // The recent peak, and not the trough that follows a pause, shows what the rate leads to.
    peak_ = std::max(population, peak_ * (1 - 1 / std::max(lag_, least_lag)));
    if (lag_ > 0 && rounds_ > steers_from_) {
      double const ratio = std::min(target_ / (peak_ + 1), 4.0);
      rate_ = std::clamp(rate_ * std::pow(ratio, gain / lag_), 1e-4, target_);
    }
    if (population < 1.25 * target_) credit_ += rate_;
    if (population == 0) credit_ = std::max(credit_, 1.0);
    double const whole = std::floor(credit_);
    credit_ -= whole;
    started_ += whole;
    return static_cast<std::uint64_t>(whole);
  }

 private:
  /// A first guess at the rounds that all the tracks of a shower spend in flight.
  static constexpr double rounds_per_mev = 3.5;
  /// More than a shower has in flight at its widest. It sets how many start in the first round.
  static constexpr double tracks_per_mev = 0.15;
  static constexpr double least_lag = 16;
  /// The part of the rate's error that is corrected in one lag. More would overshoot.
  static constexpr double gain = 0.6;

  [[nodiscard]] double first_credit() const {
    return target_ / (4 + tracks_per_mev * primary_energy_ / units::MeV);
  }

  double target_;
  double primary_energy_;
  double rate_;    ///< Primaries per round that would hold the target.
  double credit_;  ///< Primaries that may start now.
  double started_ = 0;
  double peak_ = 0;
  double lag_ = 0;  ///< In rounds; 0 until it is known.
  std::uint64_t rounds_ = 0;
  std::uint64_t steers_from_ = 0;
};

}  // namespace shower
