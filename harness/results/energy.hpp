#pragma once

#include <optional>
#include <span>

#include "support/json.hpp"

namespace bench {

/// What one instance's hardware drew during the transport, and the state of its card.
struct Energy {
  std::optional<double> gpu_watts;
  std::optional<double> cpu_watts;  ///< Its share of the processors' packages.
  std::optional<double> clock_mhz;  ///< The mean of the multiprocessors' clock.
  std::optional<double> least_clock_mhz;
  std::optional<double> top_clock_mhz;  ///< The most that the card allows.
  std::optional<double> memory_clock_mhz;
  std::optional<double> celsius;    ///< The highest.
  std::optional<Words> throttling;  ///< Each reason that the card gave at any time.
  std::optional<std::int64_t> other_users;

  /// None unless what does the case's work was measured: the card, or else the processors.
  std::optional<double> events_per_wh(double events_per_s, bool uses_gpu) const;

  /// Why the measurement should not be trusted, if it should not.
  std::optional<std::string> disturbance() const;

  /// Unset if nothing could have shown it.
  std::optional<bool> is_disturbed() const;

  bool operator==(Energy const&) const = default;
};

/// Over moments or repeats of equal weight. None if nothing was measured.
std::optional<Energy> combine(std::span<Energy const> parts);

void fields(Fields& field, Energy& energy);

}  // namespace bench
