#include "verdicts/conditions.hpp"

#include <fmt/format.h>

namespace bench {

Conditions::Conditions(CaseSummary const& row, RunHeader const& header)
    : input(row.input_sha256.value_or("")),
      seconds_per_repeat(header.effort.seconds),
      hardware(describe(header.detected)),
      threads(row.cores.value_or(0)),
      instances(row.instances),
      settings(row.settings) {}

Verdict Conditions::difference_from(Conditions const& earlier) const {
  if (input != earlier.input) return input_changed();
  auto const changed = [](char const* word, char const* what, auto const& then, auto const& now) {
    return Verdict{word, false, fmt::format("{} went from {} to {}", what, then, now)};
  };
  if (hardware != earlier.hardware) {
    return changed("hardware-changed", "the hardware", earlier.hardware, hardware);
  }
  if (instances != earlier.instances) {
    return changed("hardware-changed", "the instances on a node", earlier.instances, instances);
  }
  if (settings != earlier.settings) {
    return changed("input-changed", "the tuning", earlier.settings.text(), settings.text());
  }
  if (threads != earlier.threads)
    return changed("hardware-changed", "the threads", earlier.threads, threads);
  return changed("input-changed", "the seconds of a repeat", earlier.seconds_per_repeat,
                 seconds_per_repeat);
}

}  // namespace bench
