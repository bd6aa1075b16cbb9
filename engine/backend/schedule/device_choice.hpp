#pragma once

#include <algorithm>
#include <mutex>

#include "core/units.hpp"

namespace shower {

/// A guess at a job's time on one core.
inline double seconds_for(double energy, std::size_t tracks) {
  return 0.5e-6 * energy / units::MeV + 2e-6 * static_cast<double>(tracks);
}

/// Whether a thread has its job done sooner by the card or by its own core. Both times depend on
/// the detector, by a factor of ten: so they are learnt from the jobs that were done.
class DeviceChoice {
 public:
  /// About what a card takes over any shower, however small.
  static constexpr double least_wait = 0.008;

  /// `guess` is the job's `seconds_for`.
  [[nodiscard]] bool card_is_sooner(double guess) const {
    // A TeV is too much to try on a core.
    if (guess > 0.5) return true;
    std::scoped_lock const lock(mutex_);
    return guess * core_seconds_ > wait_ * core_guesses_;
  }

  /// Time on a core also wears down the expected wait, so that the card is tried again.
  void note_core(double guess, double seconds) {
    constexpr double remembered_seconds = 1;
    constexpr double wear = 0.002;
    std::scoped_lock const lock(mutex_);
    double const kept = remembered_seconds / (remembered_seconds + seconds);
    core_guesses_ = kept * core_guesses_ + guess;
    core_seconds_ = kept * core_seconds_ + seconds;
    wait_ = std::max(wait_ - wear * seconds, least_wait);
  }

  /// Likewise the core is tried again. One long wait, as for a far larger job, counts for little.
  void note_wait(double seconds) {
    std::scoped_lock const lock(mutex_);
    wait_ = std::max(wait_ + (std::min(seconds, 16 * wait_) - wait_) / 4, least_wait);
    core_seconds_ *= 0.9995;
  }

 private:
  mutable std::mutex mutex_;
  double wait_ = least_wait;
  /// At first the core is thought to be fast, or its time might never be learnt.
  double core_guesses_ = 4 * least_wait;
  double core_seconds_ = least_wait;
};

}  // namespace shower
