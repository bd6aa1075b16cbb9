#include <fmt/ranges.h>

#include "io/files/line_reader.hpp"
#include "io/input/keys.hpp"

namespace shower::keys {
namespace {

using Kind = Value::Kind;

std::uint64_t whole_number(Value const& value, JsonField const& field) {
  Json const& given = field.value();
  std::optional<std::uint64_t> whole;
  if (given.is_number_unsigned()) {
    whole = given.get<std::uint64_t>();
  } else if (given.is_number_float()) {  // Such as 1e6. Above 2^53 its last digits are lost.
    double const real = field.number();
    if (real >= 0 && real <= 0x1p53 && real == std::floor(real))
      whole = static_cast<std::uint64_t>(real);
  }
  if (!whole || *whole < value.least.get<std::uint64_t>() ||
      *whole > value.most.get<std::uint64_t>()) {
    field.expected(wording(value));
  }
  return *whole;
}

Json checked_list(Value const& value, JsonField const& field, std::filesystem::path const& folder) {
  bool const is_tuple = value.kind == Kind::tuple;
  std::size_t const size = field.value().size();
  if (!field.value().is_array() || (is_tuple ? size != value.parts.size() : size < value.least)) {
    field.expected(wording(value));
  }
  Json items = Json::array();
  for (JsonField const& item : field.elements()) {
    items.push_back(checked(value.parts[is_tuple ? items.size() : 0], item, folder));
  }
  return items;
}

Json checked_direction(Value const& value, JsonField const& field) {
  Value const each{Kind::number, -value.most.get<double>(), value.most};
  Json parts = checked_list({.kind = Kind::tuple, .parts = {each, each, each}}, field, {});
  for (double const part : parts) {
    if (std::abs(part) >= value.least.get<double>()) return parts;
  }
  field.fail("must not be zero");
}

Json checked_object(std::string const& path, JsonField const& object,
                    std::filesystem::path const& folder);

Json checked_key(Key const& key, JsonField const& field, std::filesystem::path const& folder) {
  if (key.value.kind == Kind::object || (field.value().is_object() && !below(key.path).empty())) {
    return checked_object(key.path, field, folder);
  }
  Json const value = checked(key.value, field, folder);
  if (key.short_for.empty()) return value;
  Json const whole = {{std::string(key.short_for), value}};
  return checked_object(key.path, {std::make_shared<Json const>(whole), ""}, folder);
}

Json checked_object(std::string const& path, JsonField const& object,
                    std::filesystem::path const& folder) {
  std::vector<Key const*> const rows = below(path);
  std::vector<std::string> names;
  for (Key const* const key : rows) names.push_back(key->name());
  object.allow_only({names.begin(), names.end()});
  auto const has = [&](std::string_view name) {
    return object.find(std::string(name)).has_value();
  };
  std::vector<std::string> choices;
  for (Key const* const key : rows) {
    if (key->is_choice) choices.push_back(key->name());
  }
  if (!choices.empty() && std::ranges::count_if(choices, has) != 1) {
    object.fail(
        fmt::format(R"(just one of these keys is required: "{}")", fmt::join(choices, R"(", ")")));
  }
  auto const applies = [&](Key const* key) {
    return (key->with.empty() || has(key->with)) && (key->without.empty() || !has(key->without));
  };
  for (Key const* const key : rows) {
    auto const is_twin = [&](Key const* other) {
      return other->path == key->path && applies(other);
    };
    if (!has(key->name()) || std::ranges::any_of(rows, is_twin)) continue;
    object[key->name()].fail(key->with.empty()
                                 ? fmt::format(R"(this key cannot go with "{}")", key->without)
                                 : fmt::format(R"(this key goes with "{}")", key->with));
  }
  Json result = Json::object();
  for (Key const* const key : rows) {
    if (!applies(key)) continue;
    std::string const name = key->name();
    if (auto const field = object.find(name)) {
      result[name] = checked_key(*key, *field, folder);
    } else if (key->required) {
      object.fail(
          fmt::format(R"(the key "{}" is required{})", name,
                      key->without.empty() ? "" : fmt::format(R"(, or else "{}")", key->without)));
    } else if (key->fallback && key->fallback->is_object()) {
      result[name] =
          checked_object(key->path, {std::make_shared<Json const>(*key->fallback), ""}, folder);
    } else if (key->fallback) {
      result[name] = *key->fallback;
    }
  }
  return result;
}

}  // namespace

std::string wording(Value const& value) {
  std::vector<std::string> parts;
  for (Value const& part : value.parts) parts.push_back(wording(part));
  switch (value.kind) {
    case Kind::object:
      return "an object";
    case Kind::flag:
      return "true or false";
    case Kind::number:
      return fmt::format("a number from {:g} to {:g}{}{}", value.least.get<double>(),
                         value.most.get<double>(), value.unit.empty() ? "" : " ", value.unit);
    case Kind::whole:
      return fmt::format("a whole number from {} to {}", value.least.dump(), value.most.dump());
    case Kind::text:
      return "a name";
    case Kind::path:
      return value.choices.empty()
                 ? "a path"
                 : fmt::format("a path that ends in {}", fmt::join(value.choices, " or "));
    case Kind::choice:
      return fmt::format("{}{}", value.choices.size() > 1 ? "one of " : "",
                         fmt::join(value.choices, ", "));
    case Kind::direction:
      return "a list of 3 numbers, not all 0";
    case Kind::tuple:
      if (parts.front() == parts.back())
        return fmt::format("a list of {}, each {}", parts.size(), parts.front());
      return fmt::format("[{}]", fmt::join(parts, ", "));
    case Kind::list:
      return fmt::format("a list of {} or more, each {}", value.least.dump(), parts.front());
    case Kind::by_name:
      return fmt::format("an object of names, each with {}", parts.front());
    default:
      return value.parts[1].kind == Kind::list ? parts[0] + ", or a list of them"
                                               : parts[0] + ", or " + parts[1];
  }
}

Json checked(Value const& value, JsonField const& field, std::filesystem::path const& folder) {
  switch (value.kind) {
    case Kind::flag:
      return field.flag();
    case Kind::number:
      return field.number(value.least, value.most, value.unit);
    case Kind::whole:
      return whole_number(value, field);
    case Kind::choice:
      return value.choices[field.one_of(value.choices)];
    case Kind::direction:
      return checked_direction(value, field);
    case Kind::tuple:
    case Kind::list:
      return checked_list(value, field, folder);
    case Kind::by_name:
      if (!field.value().is_object()) field.expected(wording(value));
      for (auto const& [name, item] : field.members()) checked(value.parts[0], item);
      return field.value();
    case Kind::either:
      if (field.value().is_array()) return checked(value.parts[1], field, folder);
      if (value.parts[0].kind == Kind::choice && field.value() != value.parts[0].choices[0])
        field.expected(wording(value));
      return checked(value.parts[0], field, folder);
    default:
      break;
  }
  if (!field.is_text() || field.text().empty()) field.expected(wording(value));
  if (value.kind == Kind::text) return field.text();
  std::filesystem::path const path = std::filesystem::absolute(folder / field.text());
  if (!value.choices.empty() &&
      std::ranges::count(value.choices, lower_case(path.extension().string())) == 0) {
    field.expected(wording(value));
  }
  return path.string();
}

Json checked_input(JsonField const& root, std::filesystem::path const& folder) {
  for (Key const* const key : below("run")) {
    if (auto const field = root.find(key->name())) field->fail(R"(this key belongs inside "run")");
  }
  return checked_object("", root, folder);
}

}  // namespace shower::keys
