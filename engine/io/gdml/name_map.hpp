#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace shower::gdml {

struct NameHash : std::hash<std::string_view> {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
};

/// Owns its keys, and finds them by a `std::string_view`.
template<class T>
using NameMap = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

template<class T>
std::optional<T> find_in(NameMap<T> const& map, std::string_view name) {
  auto const found = map.find(name);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace shower::gdml
