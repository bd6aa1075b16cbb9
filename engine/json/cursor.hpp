#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace shower {

inline constexpr int max_json_depth = 32;

/// A value in a JSON document that knows where it is, so that each accessor can throw an
/// `InputError` that names the file, the place and the cause. Copies share the document.
template<class Json>
class JsonCursor {
 public:
  /// Refuses repeated keys, and nesting past `max_json_depth`. `source` names the text in errors.
  static JsonCursor parse(std::string_view text, std::string source,
                          std::size_t max_keys = SIZE_MAX);

  JsonCursor(std::shared_ptr<Json const> value, std::string source, std::string place = {});

  JsonCursor operator[](std::string const& key) const;

  /// The member, unless it is absent or null.
  std::optional<JsonCursor> find(std::string const& key) const;

  /// Refuses any other key, suggesting the nearest of these.
  void allow_only(std::vector<std::string_view> const& keys) const;

  std::vector<JsonCursor> elements() const;
  std::vector<std::pair<std::string, JsonCursor>> members() const;

  /// The texts of a member that is a list of them. None if it is absent.
  std::vector<std::string> texts(std::string const& key) const;

  bool is_text() const;
  std::string text() const;
  bool flag() const;
  double number() const;
  double number(double least, double most, std::string_view unit = {}) const;
  double positive_number() const;
  std::int64_t integer(std::int64_t least, std::int64_t most = INT64_MAX) const;

  /// The index of this text among the choices.
  std::size_t one_of(std::span<std::string_view const> choices) const;

  std::optional<std::string> optional_text(std::string const& key) const;
  std::optional<double> optional_number(std::string const& key) const;
  std::optional<std::int64_t> optional_count(std::string const& key) const;

  Json const& value() const { return *value_; }

  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails with what was expected and the value that was found.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  JsonCursor child(Json const& value, std::string const& step) const;
  Json const& object() const;

  std::shared_ptr<Json const> value_;
  std::string source_;
  std::string place_;
};

template<class Json>
void to_json(Json& json, JsonCursor<Json> const& cursor) {
  json = cursor.value();
}

}  // namespace shower

/// What was not measured is written as null.
template<class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template<class Value>
  static void to_json(Value& value, std::optional<T> const& optional) {
    value = optional ? Value(*optional) : Value();
  }
};
