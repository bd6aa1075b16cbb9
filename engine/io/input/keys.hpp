#pragma once

#include <filesystem>

#include "io/json_values.hpp"

/// The table of an input's keys. It gives the parser's checks, the defaults, the echo in a result,
/// the JSON Schema and the reference page.
namespace shower::keys {

/// What a key may hold, besides the object of any keys below it.
struct Value {
  enum class Kind {
    object,
    flag,
    number,
    whole,
    text,
    path,
    choice,
    direction,
    tuple,
    list,
    by_name,
    either
  };

  Kind kind = Kind::object;
  Json least{};  ///< Of a number, or of a list's length.
  Json most{};
  std::string_view unit{};
  std::vector<std::string_view> choices{};  ///< Or the endings that a path may have.
  /// A tuple's items; the one of a list or of `by_name`; or for `either`, what is not a list and
  /// what is.
  std::vector<Value> parts{};
};

struct Key {
  std::string path;
  Value value;
  std::string meaning;
  /// What an absent key is filled in with. None to leave it out, and for a required one.
  std::optional<Json> fallback{};
  bool required = false;
  // A key beside it that must be there, or must not, for this row to apply.
  std::string_view with{};
  std::string_view without{};
  /// The key below it for which a value that is no object is short.
  std::string_view short_for{};
  bool is_choice =
      false;  ///< Of the keys in one object that have this set, just one must be given.

  [[nodiscard]] std::string name() const { return path.substr(path.rfind('.') + 1); }
};

std::vector<Key> const& table();

/// The rows of the keys in an object. The whole input's path is empty.
std::vector<Key const*> below(std::string_view path);

/// A value, once it is checked, with absolute paths. Throws `InputError`.
Json checked(Value const& value, JsonField const& field, std::filesystem::path const& folder = {});

/// The same for a whole input, with its defaults filled in.
Json checked_input(JsonField const& root, std::filesystem::path const& folder);

/// In words, such as "a number from 0 to 1".
std::string wording(Value const& value);

Value point();
Value any_direction();
Value range_cut();

/// `schemas/engine-input.schema.json` and `docs/reference/input.md`.
std::string schema();
std::string reference_page();

}  // namespace shower::keys
