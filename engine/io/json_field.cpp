#include "io/json_field.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "io/spelling.hpp"

namespace shower {
namespace {

constexpr int max_depth = 32;
constexpr std::size_t max_keys = 1000;

/// A value as JSON, cut to fit in a message.
std::string quote(Json const& value) {
  constexpr std::size_t max_size = 60;
  std::string const text = value.dump(-1, ' ', true);
  return text.size() <= max_size ? text : text.substr(0, max_size) + "...";
}

}  // namespace

Json parse_json(std::string_view text, std::string const& source) {
  std::vector<std::set<std::string>> open_objects;
  auto const check = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > max_depth) {
      throw InputError("{}: the JSON is nested deeper than the limit of {}", source, max_depth);
    }
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event != Json::parse_event_t::key) return true;
    if (!open_objects.back().insert(value.get<std::string>()).second) {
      throw InputError("{}: the key {} is given twice", source, quote(value));
    }
    if (open_objects.back().size() > max_keys) {
      throw InputError("{}: an object has more than the limit of {} keys", source, max_keys);
    }
    return true;
  };
  try {
    return Json::parse(text.begin(), text.end(), check);
  } catch (Json::exception const& error) {
    std::string message = error.what();
    message.erase(0, message.find("] ") + 2);  // The library's code for the error.
    // The text may be one line of a file, whose number is in `source`.
    constexpr std::string_view first_line = "line 1, ";
    if (auto const at = message.find(first_line);
        at != std::string::npos && text.find('\n') == std::string_view::npos) {
      message.erase(at, first_line.size());
    }
    throw InputError("{}: malformed or cut-short JSON (UTF-8): {:.200}", source, message);
  }
}

void JsonField::expect_keys(std::initializer_list<std::string_view> known) const {
  if (!value_->is_object()) reject("an object");
  for (auto const& member : value_->items()) {
    if (std::ranges::find(known, member.key()) != known.end()) continue;
    fail(fmt::format("unknown key {}; did you mean \"{}\"?", quote(member.key()),
                     nearest_word(member.key(), known)));
  }
}

std::optional<JsonField> JsonField::find(std::string const& key) const {
  if (!value_->is_object()) reject("an object");
  auto const member = value_->find(key);
  if (member == value_->end() || member->is_null()) return std::nullopt;
  return JsonField(*member, source_, path_.empty() ? key : path_ + "." + key);
}

JsonField JsonField::required(std::string const& key) const {
  auto const member = find(key);
  if (!member) fail(fmt::format("the key \"{}\" is required", key));
  return *member;
}

bool JsonField::is_object() const { return value_->is_object(); }

bool JsonField::is_list() const { return value_->is_array(); }

bool JsonField::is_text(std::string_view text) const {
  return value_->is_string() && value_->get_ref<std::string const&>() == text;
}

std::vector<JsonField> JsonField::items() const {
  if (!is_list() || value_->empty()) reject("a list of one item or more");
  std::vector<JsonField> fields;
  for (Json const& item : *value_) {
    fields.emplace_back(item, source_, fmt::format("{}[{}]", path_, fields.size()));
  }
  return fields;
}

bool JsonField::boolean() const {
  if (!value_->is_boolean()) reject("true or false");
  return value_->get<bool>();
}

std::string JsonField::text() const {
  if (!value_->is_string() || is_text("")) reject("a string that is not empty");
  return value_->get<std::string>();
}

std::filesystem::path JsonField::path(std::filesystem::path const& folder) const {
  return std::filesystem::absolute(folder / text());
}

double JsonField::number(double low, double high, std::string_view unit) const {
  if (!value_->is_number() || value_->get<double>() < low || value_->get<double>() > high) {
    reject(fmt::format("a number from {:g} to {:g}{}{}", low, high, unit.empty() ? "" : " ", unit));
  }
  return value_->get<double>();
}

std::uint64_t JsonField::whole_number(std::uint64_t low, std::uint64_t high) const {
  std::optional<std::uint64_t> whole;
  if (value_->is_number_unsigned()) {
    whole = value_->get<std::uint64_t>();
  } else if (value_->is_number_float()) {  // Such as 1e6. Above 2^53 its last digits are lost.
    double const real = value_->get<double>();
    if (real >= 0 && real <= 0x1p53 && real == std::floor(real)) {
      whole = static_cast<std::uint64_t>(real);
    }
  }
  if (!whole || *whole < low || *whole > high) {
    reject(fmt::format("a whole number from {} to {}", low, high));
  }
  return *whole;
}

Vec3d JsonField::vector(double limit, std::string_view unit) const {
  if (!is_list() || value_->size() != 3) reject("a list of three numbers");
  std::vector<JsonField> const parts = items();
  return {parts[0].number(-limit, limit, unit), parts[1].number(-limit, limit, unit),
          parts[2].number(-limit, limit, unit)};
}

Vec3d JsonField::direction() const {
  // Between these bounds the squared length neither overflows nor vanishes.
  Vec3d const value = vector(1e100);
  if (max_component(abs(value)) < 1e-100) fail("must not be zero");
  return value;
}

std::size_t JsonField::choice(std::span<std::string_view const> names) const {
  auto const found = std::ranges::find_if(names, [&](auto name) { return is_text(name); });
  if (found == names.end()) reject(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
  return found - names.begin();
}

void JsonField::fail(std::string_view message) const {
  throw InputError("{}: {}{}{}", source_, path_, path_.empty() ? "" : ": ", message);
}

void JsonField::reject(std::string_view expected) const {
  fail(fmt::format("must be {}, not {}", expected, quote(*value_)));
}

}  // namespace shower
