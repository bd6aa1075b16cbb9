#include "verdicts/conditions.hpp"

#include <fmt/format.h>

namespace bench {

Conditions::Conditions(std::string known_input, CaseSummary const& row, RunHeader const& header)
    : input(std::move(known_input)),
      seconds_per_repeat(header.effort.seconds),
      hardware(describe(header.detected)),
      threads(row.cores.value_or(0)),
      instances(row.instances),
      settings(row.settings) {}

std::string Conditions::text() const {
  return fmt::format("{}; {} s; {}; {} x {}; {}", input, seconds_per_repeat, hardware, instances,
                     threads, settings.text());
}

std::string Inputs::of(CaseSummary const& row) const {
  std::string const hash = row.input_sha256.value_or("");
  return first_.contains(hash) ? first_.at(hash) : hash;
}

void Inputs::meet(CaseSummary const& row, bool by_digest) {
  std::string const hash = row.input_sha256.value_or("");
  if (!first_.contains(hash)) {
    std::string first = hash;
    if (row.bare_input_sha256 && row.bare_input_sha256 == last_) {
      first = first_.at(*row.bare_input_sha256);
    } else if (by_digest && row.digest && by_digest_.contains(*row.digest)) {
      first = by_digest_.at(*row.digest);
    }
    first_[hash] = first;
  }
  if (row.digest) by_digest_[*row.digest] = first_[hash];
  last_ = hash;
}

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
