#pragma once

#include "io/input/input.hpp"
#include "io/json_values.hpp"

/// What turns the parts of an input that `keys` has checked into structs.
namespace shower {

void read_primaries(JsonField const& primaries, Problem& problem);

/// What each event gives, and the dose mesh.
void read_outputs(JsonField const& root, Problem& problem);

inline Vec3d vector_in(JsonField const& list) {
  return {list.value()[0], list.value()[1], list.value()[2]};
}

template<class T>
std::optional<T> optional_in(JsonField const& parent, std::string const& key) {
  auto const field = parent.find(key);
  return field ? std::optional(field->value().get<T>()) : std::nullopt;
}

inline std::string text_in(JsonField const& parent, std::string const& key) {
  return parent.optional_text(key).value_or("");
}

/// Of a key that may hold one item or a list.
inline std::vector<JsonField> items_in(JsonField const& parent, std::string const& key) {
  auto const field = parent.find(key);
  if (!field) return {};
  return field->value().is_array() ? field->elements() : std::vector{*field};
}

inline std::vector<std::string> texts_in(JsonField const& parent, std::string const& key) {
  std::vector<std::string> texts;
  for (JsonField const& item : items_in(parent, key)) texts.push_back(item.text());
  return texts;
}

}  // namespace shower
