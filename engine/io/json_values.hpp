#pragma once

#include <nlohmann/json.hpp>

#include "io/json_field.hpp"

/// Values that several parts of an input or a result hold.
namespace shower {

template<class T>
Json or_null(std::optional<T> const& value) {
  return value ? Json(*value) : Json();
}

inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

inline Json describe(Vec3d vector) { return {vector.x, vector.y, vector.z}; }

inline Json names_or_null(std::vector<std::string> const& names) {
  return names.empty() ? Json() : Json(names);
}

/// The name that an optional key chooses, or an empty text.
inline std::string read_choice(JsonField const& parent, std::string const& key,
                               std::span<std::string_view const> names) {
  auto const field = parent.find(key);
  return std::string(field ? names[field->choice(names)] : "");
}

/// One name, or a list of them.
inline std::vector<std::string> read_volume_names(JsonField const& parent) {
  std::vector<std::string> names;
  if (auto const field = parent.find("volumes")) {
    for (JsonField const& name : field->is_list() ? field->items() : std::vector{*field}) {
      names.push_back(name.text());
    }
  }
  return names;
}

}  // namespace shower
