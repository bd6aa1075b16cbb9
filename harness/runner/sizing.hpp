#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace bench {

/// The most that a case or a trial is sized to.
inline constexpr double max_primaries = 1e11;

struct Timing {
  std::int64_t primaries = 0;
  double seconds = 0;

  double rate() const { return primaries / seconds; }
};

/// The amount of work in one repeat.
struct Size {
  std::int64_t primaries = 0;

  /// The rate at this size over that of the digest run, which is too small to fill the hardware.
  /// It depends more on the mode than on the problem, so it gives other cases their first guess.
  double gain = 1;
};

/// A probe or a warm-up lasts about this share of a repeat.
inline constexpr double warm_up_share = 1.0 / 6;

/// Finds how many primaries take `target_seconds`, from the digest run and as few calls of `probe`
/// as will do: one, if `expected_gain` is about right. `probe` times that many primaries. Each
/// size is a multiple of `unit`.
Size find_size(Timing const& digest_run, double expected_gain, double target_seconds,
               std::function<double(std::int64_t)> const& probe, std::int64_t unit = 1);

/// A larger size, if a repeat of the one found fell well short of the target. That happens where
/// a run's last tracks take the longer the more there were, which a short `probe` cannot show.
std::optional<Size> corrected_size(Size const& found, Timing const& probe, double repeat_seconds,
                                   double target_seconds, std::int64_t unit = 1);

}  // namespace bench
