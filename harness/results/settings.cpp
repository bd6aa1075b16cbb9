#include "results/settings.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/settings.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

std::optional<std::string> fault_of_setting(std::string_view name, double value) {
  auto const* const range =
      std::ranges::find(shower::setting_rows, name, &shower::SettingRow::name);
  if (range == shower::setting_rows.end()) {
    return "expected track_slots, primary_batch, secondary_factor, streams or threads";
  }
  bool const is_within = value >= range->least && value <= range->most;
  if (is_within && (!range->is_whole || value == std::floor(value))) return std::nullopt;
  return fmt::format("expected a {}number from {:g} to {:g}", range->is_whole ? "whole " : "",
                     range->least, range->most);
}

}  // namespace

std::optional<double> Settings::find(std::string const& name) const {
  return values.contains(name) ? std::optional(values.at(name)) : std::nullopt;
}

Settings Settings::with(std::string const& name, std::optional<double> value) const {
  Settings other = *this;
  other.values.erase(name);
  if (value) other.values[name] = *value;
  return other;
}

std::string Settings::text() const {
  std::string words;
  for (auto const& [name, value] : values) words += fmt::format(" {}={:.13g}", name, value);
  return empty() ? "the defaults" : words.substr(1);
}

std::map<std::string, std::vector<double>> parse_settings(std::vector<std::string> const& texts,
                                                          std::string_view option) {
  std::map<std::string, std::vector<double>> found;
  for (std::string const& text : texts) {
    std::string name;
    for (std::string word : split(text + ",", ',')) {
      if (auto const equals = word.find('='); equals != word.npos) {
        name = word.substr(0, equals);
        word.erase(0, equals + 1);
      }
      if (name.empty()) throw InputError("{} '{}': expected NAME=VALUE", option, text);
      char* end = nullptr;
      double const value = std::strtod(word.c_str(), &end);
      if (auto const fault = fault_of_setting(name, *end == '\0' ? value : 0)) {
        throw InputError("{} '{}={}': {}", option, name, word, *fault);
      }
      if (!contains(found[name], value)) found[name].push_back(value);
    }
  }
  return found;
}

Settings read_settings(JsonNode const& node) {
  Settings settings;
  for (auto const& [name, value] : node.members()) {
    if (value.value().is_null()) continue;
    if (auto const fault = fault_of_setting(name, value.number())) value.fail(*fault);
    settings.values[name] = value.number();
  }
  return settings;
}

void to_json(Json& json, Settings const& settings) {
  json = Json::object();
  for (auto const& [name, value] : settings.values) {
    json[name] = value == std::floor(value) ? Json(std::llround(value)) : Json(value);
  }
}

}  // namespace bench
