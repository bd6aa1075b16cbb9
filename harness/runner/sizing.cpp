#include "runner/sizing.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr int max_probes = 5;
constexpr double max_primaries = 1e9;

/// How much larger than the last a probe may be while the slope is unknown. It is small enough
/// that a probe cannot run far past its aim.
constexpr double blind_growth = 30;

/// Rounds to two significant digits: no estimate here is better than that.
std::int64_t round_primaries(double primaries) {
  primaries = std::clamp(primaries, 1.0, max_primaries);
  double const unit = std::max(1.0, std::pow(10, std::floor(std::log10(primaries)) - 1));
  return std::llround(std::round(primaries / unit) * unit);
}

/// Whether the two timings differ by enough to tell the cost of a primary from the fixed cost.
bool shows_slope(Timing const& small, Timing const& large) {
  return large.primaries > small.primaries && large.seconds >= 2 * small.seconds;
}

/// A run costs a fixed time, in which the last tracks die out, and then a time for each primary.
double primaries_in(double seconds, Timing const& small, Timing const& large) {
  if (!shows_slope(small, large) || seconds < large.seconds) return seconds * large.rate();
  double const slope = (large.primaries - small.primaries) / (large.seconds - small.seconds);
  return large.primaries + (seconds - large.seconds) * slope;
}

}  // namespace

Size find_size(Timing const& digest_run, double expected_gain, double target_seconds,
               std::function<double(std::int64_t)> const& probe) {
  double const aim =
      std::clamp(3 * digest_run.seconds, warm_up_share * target_seconds, target_seconds);
  double next = aim * digest_run.rate() * expected_gain;
  Timing last;
  for (int count = 0; count < max_probes; ++count) {
    last.primaries = round_primaries(next);
    last.seconds = probe(last.primaries);
    bool const has_slope = shows_slope(digest_run, last);
    if (last.seconds >= (has_slope ? aim : target_seconds) / 2) break;
    next = primaries_in(aim, digest_run, last);
    // A probe that lasted no longer than the digest run was all fixed cost.
    bool const is_all_fixed_cost =
        last.primaries >= 2 * digest_run.primaries && last.seconds < 1.5 * digest_run.seconds;
    if (is_all_fixed_cost) next = std::max(next, blind_growth * last.primaries);
  }
  std::int64_t const primaries = round_primaries(primaries_in(target_seconds, digest_run, last));
  return {primaries, primaries / target_seconds / digest_run.rate()};
}

}  // namespace bench
