#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/vec3.hpp"

namespace shower {

using Json = nlohmann::ordered_json;

/// Parses JSON, refusing a repeated key. `source` starts each message.
Json parse_json(std::string_view text, std::string const& source);

/// A value in a JSON document, with its place. Each accessor throws an `InputError` that names the
/// place, unless the value has the type and range asked for.
class JsonField {
 public:
  JsonField(Json const& value, std::string source, std::string path = {})
      : value_(&value), source_(std::move(source)), path_(std::move(path)) {}

  /// Demands an object with no other keys.
  void expect_keys(std::initializer_list<std::string_view> known) const;

  /// A member of an object. Null is the same as absent.
  [[nodiscard]] std::optional<JsonField> find(std::string const& key) const;
  [[nodiscard]] JsonField required(std::string const& key) const;

  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_text(std::string_view text) const;

  [[nodiscard]] std::vector<JsonField> items() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// An absolute path. A relative one is taken from `folder`.
  [[nodiscard]] std::filesystem::path path(std::filesystem::path const& folder) const;
  [[nodiscard]] double number(double low, double high, std::string_view unit = {}) const;
  [[nodiscard]] std::uint64_t whole_number(std::uint64_t low, std::uint64_t high) const;

  /// Three numbers, each of magnitude `limit` at most.
  [[nodiscard]] Vec3d vector(double limit, std::string_view unit = {}) const;
  /// A vector that can be normalised.
  [[nodiscard]] Vec3d direction() const;

  /// The index of the value among `names`.
  [[nodiscard]] std::size_t choice(std::span<std::string_view const> names) const;

  [[noreturn]] void fail(std::string_view message) const;
  /// Fails with "must be `expected`, not" and the value.
  [[noreturn]] void reject(std::string_view expected) const;

 private:
  Json const* value_;
  std::string source_;
  std::string path_;
};

}  // namespace shower
