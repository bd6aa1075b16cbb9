#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "support/json.hpp"

/// A stored record lists its keys once, in a function `fields(Fields&, Record&)` that serves both
/// to read it and to write it. A key may name a rule: a function that reads its value, or each
/// value of its list, in place of the usual reader of that type.
namespace bench {

template<class Value>
concept Record = requires(Fields& field, Value& value) {
  fields(field, value);
};

inline double positive(JsonNode const& node) { return node.positive_number(); }

inline auto whole_from(std::int64_t least, std::int64_t most = INT64_MAX) {
  return [=](JsonNode const& node) { return node.integer(least, most); };
}

class Fields {
  struct Usual {};

 public:
  explicit Fields(JsonNode const& source) : source_(&source) {}
  explicit Fields(Json& target) : target_(&target) {}

  /// Null while writing.
  JsonNode const* source() const { return source_; }

  /// The key must be there, unless the value is an `optional`.
  template<class Value, class Rule = Usual>
  void operator()(std::string const& key, Value& value, Rule rule = {}) {
    if (!source_ || requires { value.has_value(); }) return may_lack(key, value, rule);
    read((*source_)[key], value, rule);
  }

  /// If the key is absent or null, the value stays as it is.
  template<class Value, class Rule = Usual>
  void may_lack(std::string const& key, Value& value, Rule rule = {}) {
    if (!source_) return derived(key, value);
    if (auto const node = source_->find(key)) read(*node, value, rule);
  }

  /// Written, and not read back.
  void derived(std::string const& key, auto const& value) {
    if (target_) (*target_)[key] = value;
  }

  template<class Value>
  static Value read(JsonNode const& node) {
    Value value{};
    read(node, value, Usual());
    return value;
  }

 private:
  static void read(JsonNode const& node, std::string& text, Usual) { text = node.text(); }
  static void read(JsonNode const& node, bool& flag, Usual) { flag = node.flag(); }
  static void read(JsonNode const& node, double& number, Usual) { number = node.number(); }
  static void read(JsonNode const& node, std::int64_t& count, Usual) { count = node.integer(0); }
  static void read(JsonNode const& node, std::optional<JsonNode>& kept, Usual) { kept = node; }

  template<Record Value>
  static void read(JsonNode const& node, Value& record, Usual) {
    Fields field(node);
    fields(field, record);
  }

  template<class Value, class Rule>
  static void read(JsonNode const& node, Value& value, Rule rule) {
    value = rule(node);
  }

  template<class Value, class Rule>
  static void read(JsonNode const& node, std::optional<Value>& value, Rule rule) {
    read(node, value.emplace(), rule);
  }

  template<class Value, class Rule>
  static void read(JsonNode const& node, std::vector<Value>& list, Rule rule) {
    for (JsonNode const& element : node.elements()) read(element, list.emplace_back(), rule);
  }

  template<class Value, class Rule>
  static void read(JsonNode const& node, std::map<std::string, Value>& by_name, Rule rule) {
    for (auto const& [name, member] : node.members()) read(member, by_name[name], rule);
  }

  JsonNode const* source_ = nullptr;
  Json* target_ = nullptr;
};

template<Record Value>
void to_json(Json& json, Value record) {
  Fields field(json);
  fields(field, record);
}

}  // namespace bench
