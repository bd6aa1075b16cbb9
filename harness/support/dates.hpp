#pragma once

#include <fmt/chrono.h>

#include <ctime>
#include <optional>
#include <string>

namespace bench {

/// ISO 8601, in UTC.
inline std::string format_date(std::time_t time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(time));
}

inline std::optional<std::time_t> parse_date(std::string const& text) {
  std::tm parts{};
  if (!::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts)) return std::nullopt;
  return ::timegm(&parts);
}

}  // namespace bench
