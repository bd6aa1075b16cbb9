#pragma once

#include <nlohmann/json.hpp>

#include "core/vec3.hpp"
#include "json/cursor.hpp"

namespace shower {

using Json = nlohmann::ordered_json;
using JsonField = JsonCursor<Json>;

/// In an object of an input. Each key is searched for among those before it.
inline constexpr std::size_t max_json_keys = 1000;

inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template<class T>
Json or_null(std::optional<T> const& value) {
  return value;
}

}  // namespace shower
