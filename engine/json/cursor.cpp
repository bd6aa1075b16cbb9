#include "json/cursor.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "json/spelling.hpp"

namespace shower {
namespace {

/// The value as JSON on one short line.
template<class Json>
std::string excerpt(Json const& value) {
  constexpr std::size_t max_length = 60;
  std::string const text = value.dump(-1, ' ', true);
  return text.size() <= max_length ? text : text.substr(0, max_length) + "...";
}

/// Builds the tree of a text, in the one pass that also checks its keys and its depth.
template<class Json>
class TreeBuilder {
 public:
  TreeBuilder(Json& root, std::string_view source, std::size_t max_keys, bool is_one_line)
      : next_(&root), source_(source), max_keys_(max_keys), is_one_line_(is_one_line) {}

  bool null() { return add(nullptr); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(typename Json::number_integer_t number) { return add(number); }
  bool number_unsigned(typename Json::number_unsigned_t number) { return add(number); }
  bool number_float(double number, std::string const&) { return add(number); }
  bool string(std::string& text) { return add(text); }
  bool binary(typename Json::binary_t&) { return false; }  // No text holds any.
  bool start_object(std::size_t) { return enter(Json::value_t::object); }
  bool start_array(std::size_t) { return enter(Json::value_t::array); }
  bool end_object() { return leave(); }
  bool end_array() { return leave(); }

  bool key(std::string& name) {
    auto& members = open_.back()->template get_ref<typename Json::object_t&>();
    if (members.size() == max_keys_) {
      throw InputError("{}: an object has more than the limit of {} keys", source_, max_keys_);
    }
    auto const [member, is_new] = members.emplace(name, Json());
    if (!is_new) throw InputError("{}: the key {} is given twice", source_, excerpt(Json(name)));
    next_ = &member->second;
    return true;
  }

  bool parse_error(std::size_t, std::string const&, typename Json::exception const& error) {
    // The library's message starts with its own error code, in brackets.
    std::string message = error.what();
    message.erase(0, message.find("] ") + 2);
    // The text may be one line of a file, whose number is in the source.
    constexpr std::string_view first_line = "line 1, ";
    if (auto const at = message.find(first_line); at != std::string::npos && is_one_line_) {
      message.erase(at, first_line.size());
    }
    throw InputError("{}: not JSON in UTF-8, or cut short: {:.200}", source_, message);
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool enter(typename Json::value_t kind) {
    add(kind);
    open_.push_back(next_);
    if (std::ssize(open_) <= max_json_depth) return true;
    throw InputError("{}: nested deeper than the limit of {} levels", source_, max_json_depth);
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  Json* next_;               ///< Where the next value goes, unless a list is open.
  std::vector<Json*> open_;  ///< Only the last of these grows, so none of them moves.
  std::string_view source_;
  std::size_t max_keys_;
  bool is_one_line_;
};

}  // namespace

template<class Json>
JsonCursor<Json>::JsonCursor(std::shared_ptr<Json const> value, std::string source,
                             std::string place)
    : value_(std::move(value)), source_(std::move(source)), place_(std::move(place)) {}

template<class Json>
JsonCursor<Json> JsonCursor<Json>::parse(std::string_view text, std::string source,
                                         std::size_t max_keys) {
  auto const root = std::make_shared<Json>();
  TreeBuilder<Json> builder(*root, source, max_keys, text.find('\n') == std::string_view::npos);
  Json::sax_parse(text, &builder);
  return {root, std::move(source), ""};
}

template<class Json>
JsonCursor<Json> JsonCursor<Json>::child(Json const& value, std::string const& step) const {
  bool const needs_dot = !place_.empty() && !step.starts_with('[');
  std::string place;
  place.reserve(place_.size() + 1 + step.size());
  place.append(place_).append(needs_dot ? 1 : 0, '.').append(step);
  return {{value_, &value}, source_, std::move(place)};
}

template<class Json>
Json const& JsonCursor<Json>::object() const {
  if (!value_->is_object()) expected("an object");
  return *value_;
}

template<class Json>
JsonCursor<Json> JsonCursor<Json>::operator[](std::string const& key) const {
  auto const member = object().find(key);
  if (member == value_->end()) fail(fmt::format("the key \"{}\" is missing", key));
  return child(*member, key);
}

template<class Json>
std::optional<JsonCursor<Json>> JsonCursor<Json>::find(std::string const& key) const {
  auto const member = object().find(key);
  if (member == value_->end() || member->is_null()) return std::nullopt;
  return child(*member, key);
}

template<class Json>
void JsonCursor<Json>::allow_only(std::vector<std::string_view> const& keys) const {
  for (auto const& member : object().items()) {
    std::string const& key = member.key();
    if (std::ranges::find(keys, key) != keys.end()) continue;
    std::string_view const nearest = nearest_word(key, keys);
    if (2 * edit_distance(key, nearest) > key.size()) {
      fail(fmt::format("unknown key {}; the keys are {}", excerpt(Json(key)),
                       fmt::join(keys.begin(), keys.end(), ", ")));
    }
    fail(fmt::format("unknown key {}; did you mean \"{}\"?", excerpt(Json(key)), nearest));
  }
}

template<class Json>
std::vector<JsonCursor<Json>> JsonCursor<Json>::elements() const {
  if (!value_->is_array()) expected("a list");
  std::vector<JsonCursor<Json>> nodes;
  nodes.reserve(value_->size());
  for (Json const& element : *value_) {
    nodes.push_back(child(element, fmt::format("[{}]", nodes.size())));
  }
  return nodes;
}

template<class Json>
std::vector<std::pair<std::string, JsonCursor<Json>>> JsonCursor<Json>::members() const {
  std::vector<std::pair<std::string, JsonCursor<Json>>> nodes;
  nodes.reserve(object().size());
  for (auto const& member : value_->items()) {
    nodes.emplace_back(member.key(), child(member.value(), member.key()));
  }
  return nodes;
}

template<class Json>
std::vector<std::string> JsonCursor<Json>::texts(std::string const& key) const {
  std::vector<std::string> all;
  if (auto const list = find(key)) {
    for (JsonCursor<Json> const& element : list->elements()) all.push_back(element.text());
  }
  return all;
}

template<class Json>
bool JsonCursor<Json>::is_text() const {
  return value_->is_string();
}

template<class Json>
std::string JsonCursor<Json>::text() const {
  if (!is_text()) expected("text");
  return value_->template get<std::string>();
}

template<class Json>
bool JsonCursor<Json>::flag() const {
  if (!value_->is_boolean()) expected("true or false");
  return value_->template get<bool>();
}

template<class Json>
double JsonCursor<Json>::number() const {
  if (!value_->is_number()) expected("a number");
  return value_->template get<double>();
}

template<class Json>
double JsonCursor<Json>::number(double least, double most, std::string_view unit) const {
  if (!value_->is_number() || number() < least || number() > most) {
    expected(
        fmt::format("a number from {:g} to {:g}{}{}", least, most, unit.empty() ? "" : " ", unit));
  }
  return number();
}

template<class Json>
double JsonCursor<Json>::positive_number() const {
  if (!(number() > 0)) expected("a number above 0");
  return number();
}

template<class Json>
std::int64_t JsonCursor<Json>::integer(std::int64_t least, std::int64_t most) const {
  // Going through a double admits 1300.0 and 1e3, and is exact up to 2^53.
  double const given = value_->is_number() ? number() : NAN;
  if (given != std::floor(given) || given < least || given > std::min<double>(most, 0x1p53)) {
    expected(most == INT64_MAX ? fmt::format("a whole number, {} or more", least)
                               : fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(given);
}

template<class Json>
std::size_t JsonCursor<Json>::one_of(std::span<std::string_view const> choices) const {
  auto const choice = std::ranges::find(choices, is_text() ? text() : "");
  if (choice == choices.end()) expected(fmt::format("one of {}", fmt::join(choices, ", ")));
  return choice - choices.begin();
}

template<class Json>
std::optional<std::string> JsonCursor<Json>::optional_text(std::string const& key) const {
  auto const member = find(key);
  return member ? std::optional(member->text()) : std::nullopt;
}

template<class Json>
std::optional<double> JsonCursor<Json>::optional_number(std::string const& key) const {
  auto const member = find(key);
  return member ? std::optional(member->number()) : std::nullopt;
}

template<class Json>
std::optional<std::int64_t> JsonCursor<Json>::optional_count(std::string const& key) const {
  auto const member = find(key);
  return member ? std::optional(member->integer(0)) : std::nullopt;
}

template<class Json>
void JsonCursor<Json>::fail(std::string_view cause) const {
  throw InputError("{}: {}{}{}", source_, place_, place_.empty() ? "" : ": ", cause);
}

template<class Json>
void JsonCursor<Json>::expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, excerpt(*value_)));
}

template class JsonCursor<nlohmann::json>;
template class JsonCursor<nlohmann::ordered_json>;

}  // namespace shower
