#include "support/json.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "support/error.hpp"

namespace bench {
namespace {

/// The value as JSON on one short line.
std::string excerpt(Json const& value) {
  constexpr std::size_t max_length = 60;
  std::string const text = value.dump(-1, ' ', true);
  return text.size() <= max_length ? text : text.substr(0, max_length) + "...";
}

/// Checks a text before any tree is built from it.
class SyntaxCheck : public nlohmann::detail::json_sax_acceptor<Json> {
 public:
  explicit SyntaxCheck(std::string_view source) : source_(source) {}

  bool start_object(std::size_t) { return enter(); }
  bool start_array(std::size_t) { return enter(); }
  bool end_object() { return leave(); }
  bool end_array() { return leave(); }

  bool key(std::string& name) {
    if (keys_by_depth_.back().insert(name).second) return true;
    throw InputError("{}: the key {} is given twice", source_, excerpt(name));
  }

  bool parse_error(std::size_t, std::string const&, Json::exception const& error) {
    // The library's message starts with its own error code, in brackets.
    std::string_view const message = error.what();
    throw InputError("{}: not JSON in UTF-8: {:.200}", source_,
                     message.substr(message.find("] ") + 2));
  }

 private:
  bool enter() {
    keys_by_depth_.emplace_back();
    if (std::ssize(keys_by_depth_) <= max_json_depth) return true;
    throw InputError("{}: nested deeper than the limit of {} levels", source_, max_json_depth);
  }

  bool leave() {
    keys_by_depth_.pop_back();
    return true;
  }

  std::string_view source_;
  std::vector<std::set<std::string>> keys_by_depth_;
};

/// Levenshtein distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char const letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      std::size_t const replaced = diagonal + (letter != to[column - 1]);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

JsonNode::JsonNode(std::shared_ptr<Json const> value, std::string source, std::string place)
    : value_(std::move(value)), source_(std::move(source)), place_(std::move(place)) {}

JsonNode JsonNode::parse(std::string_view text, std::string source) {
  SyntaxCheck check(source);
  Json::sax_parse(text, &check);
  return {std::make_shared<Json const>(Json::parse(text)), std::move(source), ""};
}

JsonNode JsonNode::load(Path const& file, std::size_t max_bytes) {
  JsonNode const root = parse(read_unzipped(stored_form(file), max_bytes), file.string());
  JsonNode const format = root["format"];
  if (format.value() != file_format) {
    format.expected(fmt::format("{}, the format that this version reads", file_format));
  }
  return root;
}

JsonNode JsonNode::child(Json const& value, std::string const& step) const {
  bool const needs_dot = !place_.empty() && !step.starts_with('[');
  return {{value_, &value}, source_, place_ + (needs_dot ? "." : "") + step};
}

Json const& JsonNode::object() const {
  if (!value_->is_object()) expected("an object");
  return *value_;
}

JsonNode JsonNode::operator[](std::string const& key) const {
  auto const member = object().find(key);
  if (member == value_->end()) fail(fmt::format("the key \"{}\" is missing", key));
  return child(*member, key);
}

std::optional<JsonNode> JsonNode::find(std::string const& key) const {
  auto const member = object().find(key);
  if (member == value_->end() || member->is_null()) return std::nullopt;
  return child(*member, key);
}

void JsonNode::allow_only(std::initializer_list<std::string_view> keys) const {
  for (auto const& member : object().items()) {
    std::string const& key = member.key();
    if (std::ranges::find(keys, key) != keys.end()) continue;
    auto const nearest =
        *std::ranges::min_element(keys, {}, [&](auto known) { return edit_distance(key, known); });
    if (2 * edit_distance(key, nearest) > key.size()) {
      fail(fmt::format("unknown key {}; the keys are {}", excerpt(key),
                       fmt::join(keys.begin(), keys.end(), ", ")));
    }
    fail(fmt::format("unknown key {}; did you mean \"{}\"?", excerpt(key), nearest));
  }
}

std::vector<JsonNode> JsonNode::elements() const {
  if (!value_->is_array()) expected("a list");
  std::vector<JsonNode> nodes;
  for (Json const& element : *value_) {
    nodes.push_back(child(element, fmt::format("[{}]", nodes.size())));
  }
  return nodes;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
  std::vector<std::pair<std::string, JsonNode>> nodes;
  for (auto const& member : object().items()) {
    nodes.emplace_back(member.key(), child(member.value(), member.key()));
  }
  return nodes;
}

std::vector<std::string> JsonNode::texts(std::string const& key) const {
  std::vector<std::string> all;
  if (auto const list = find(key)) {
    for (JsonNode const& element : list->elements()) all.push_back(element.text());
  }
  return all;
}

bool JsonNode::is_text() const { return value_->is_string(); }

std::string JsonNode::text() const {
  if (!is_text()) expected("text");
  return value_->get<std::string>();
}

bool JsonNode::flag() const {
  if (!value_->is_boolean()) expected("true or false");
  return value_->get<bool>();
}

double JsonNode::number() const {
  if (!value_->is_number()) expected("a number");
  return value_->get<double>();
}

double JsonNode::positive_number() const {
  if (!(number() > 0)) expected("a number above 0");
  return number();
}

std::int64_t JsonNode::integer(std::int64_t least, std::int64_t most) const {
  // Going through a double admits 1300.0 and 1e3, and is exact up to 2^53.
  double const given = value_->is_number() ? number() : NAN;
  if (given != std::floor(given) || given < least || given > std::min<double>(most, 0x1p53)) {
    expected(most == INT64_MAX ? fmt::format("a whole number, {} or more", least)
                               : fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(given);
}

std::size_t JsonNode::one_of(std::span<std::string_view const> choices) const {
  auto const choice = std::ranges::find(choices, text());
  if (choice == choices.end()) expected(fmt::format("one of {}", fmt::join(choices, ", ")));
  return choice - choices.begin();
}

std::optional<std::string> JsonNode::optional_text(std::string const& key) const {
  auto const member = find(key);
  return member ? std::optional(member->text()) : std::nullopt;
}

std::optional<double> JsonNode::optional_number(std::string const& key) const {
  auto const member = find(key);
  return member ? std::optional(member->number()) : std::nullopt;
}

std::optional<std::int64_t> JsonNode::optional_count(std::string const& key) const {
  auto const member = find(key);
  return member ? std::optional(member->integer(0)) : std::nullopt;
}

void JsonNode::fail(std::string_view cause) const {
  throw InputError("{}: {}{}{}", source_, place_, place_.empty() ? "" : ": ", cause);
}

void JsonNode::expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, excerpt(*value_)));
}

void to_json(Json& json, JsonNode const& node) { json = node.value(); }

std::string json_text(Json const& value) {
  return value.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bench
