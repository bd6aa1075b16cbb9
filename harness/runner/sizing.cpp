#include "runner/sizing.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr int max_probes = 5;

/// Two timings that differ by less than this share may differ by chance.
constexpr double timing_noise = 0.2;

/// Rounds to two significant digits: no estimate here is better than that.
std::int64_t round_primaries(double primaries) {
  primaries = std::clamp(primaries, 1.0, max_primaries);
  double const unit = std::max(1.0, std::pow(10, std::floor(std::log10(primaries)) - 1));
  return std::llround(std::round(primaries / unit) * unit);
}

/// A run costs a fixed time, in which the last tracks die out, and then a time for each primary.
/// While noise hides the second, it is taken to be as large as it could be, so as not to overshoot.
double primaries_in(double seconds, Timing const& small, Timing const& large) {
  double const in_proportion = seconds * large.rate();
  if (large.primaries <= small.primaries || seconds <= small.seconds) return in_proportion;
  double const added_seconds =
      std::max(large.seconds - small.seconds, timing_noise * small.seconds);
  double const marginal_rate = (large.primaries - small.primaries) / added_seconds;
  return large.primaries + (seconds - large.seconds) * std::max(marginal_rate, large.rate());
}

}  // namespace

Size find_size(Timing const& digest_run, double expected_gain, double target_seconds,
               std::function<double(std::int64_t)> const& probe, std::int64_t unit) {
  auto const rounded = [&](double primaries) { return unit * round_primaries(primaries / unit); };
  double const aim =
      std::clamp(3 * digest_run.seconds, warm_up_share * target_seconds, target_seconds);
  double next = aim * digest_run.rate() * expected_gain;
  Timing shortest = digest_run;  // A probe takes its place if the first process ran cold.
  Timing last;
  for (int count = 0; count < max_probes; ++count) {
    last.primaries = rounded(next);
    last.seconds = probe(last.primaries);
    if (last.seconds < shortest.seconds) shortest = last;
    bool const is_mostly_work = last.seconds >= 2 * shortest.seconds;
    if (last.seconds >= (is_mostly_work ? aim : target_seconds) / 2) break;
    next = primaries_in(aim, shortest, last);
  }
  std::int64_t const primaries = rounded(primaries_in(target_seconds, shortest, last));
  return {primaries, primaries / target_seconds / digest_run.rate()};
}

std::optional<Size> corrected_size(Size const& found, Timing const& probe, double repeat_seconds,
                                   double target_seconds, std::int64_t unit) {
  if (repeat_seconds >= (1 - timing_noise) * target_seconds) return std::nullopt;
  double const wanted = primaries_in(target_seconds, probe, {found.primaries, repeat_seconds});
  std::int64_t const primaries = unit * round_primaries(wanted / unit);
  if (primaries <= found.primaries) return std::nullopt;
  return Size{primaries, found.gain * primaries / found.primaries};
}

}  // namespace bench
