#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace bench {

/// Keys of the engine's `run` that change its speed and its memory, and not its physics. What is
/// absent takes its default.
struct Settings {
  std::map<std::string, double> values;

  bool empty() const { return values.empty(); }
  std::optional<double> find(std::string const& name) const;

  /// A copy with this value or, given none, without the key.
  Settings with(std::string const& name, std::optional<double> value) const;

  /// Such as `streams=4 track_slots=1000000`, or `the defaults`.
  std::string text() const;

  bool operator==(Settings const&) const = default;
};

/// Reads `NAME=VALUE,VALUE...` as given to `option`, and returns the values by name. Throws
/// `InputError`.
std::map<std::string, std::vector<double>> parse_settings(std::vector<std::string> const& texts,
                                                          std::string_view option);

/// It refuses a key that could change the physics.
Settings read_settings(JsonNode const& node);
void to_json(Json& json, Settings const& settings);

}  // namespace bench
