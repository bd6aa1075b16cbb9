#include <fmt/ranges.h>

#include "core/particle.hpp"
#include "io/input/keys.hpp"

namespace shower::keys {
namespace {

/// Such as ".mha" in any letter case.
std::string ending_pattern(std::string_view ending) {
  std::string pattern;
  for (char const letter : ending) pattern += fmt::format("[{}{:c}]", letter, std::toupper(letter));
  return pattern + "$";
}

Json schema_of(Value const& value) {
  Json parts = Json::array();
  for (Value const& part : value.parts) parts.push_back(schema_of(part));
  switch (value.kind) {
    case Value::Kind::flag:
      return {{"type", "boolean"}};
    case Value::Kind::number:
    case Value::Kind::whole:
      return {{"type", value.kind == Value::Kind::whole ? "integer" : "number"},
              {"minimum", value.least},
              {"maximum", value.most}};
    case Value::Kind::choice:
      return {{"enum", value.choices}};
    case Value::Kind::direction: {
      Value const each{Value::Kind::number, -value.most.get<double>(), value.most};
      Json three = schema_of({.kind = Value::Kind::tuple, .parts = {each, each, each}});
      three["contains"]["not"] = {{"exclusiveMinimum", -value.least.get<double>()},
                                  {"exclusiveMaximum", value.least}};
      return three;
    }
    case Value::Kind::tuple:
      return {{"type", "array"},
              {"prefixItems", parts},
              {"minItems", parts.size()},
              {"maxItems", parts.size()}};
    case Value::Kind::list:
      return {{"type", "array"}, {"items", parts[0]}, {"minItems", value.least}};
    case Value::Kind::by_name:
      return {{"type", "object"}, {"additionalProperties", parts[0]}};
    case Value::Kind::either:
      return {{"anyOf", parts}};
    default:
      break;
  }
  Json words = {{"type", "string"}, {"minLength", 1}};
  for (std::string_view const ending : value.choices)
    words["anyOf"].push_back({{"pattern", ending_pattern(ending)}});
  return words;
}

Json is_given(std::string const& name) {
  return {{"required", {name}}, {"properties", {{name, {{"not", {{"type", "null"}}}}}}}};
}

Json object_schema(std::string const& path);

Json schema_of(Key const& key) {
  Json forms = Json::array();
  if (key.value.kind != Value::Kind::object) forms.push_back(schema_of(key.value));
  if (!below(key.path).empty()) forms.push_back(object_schema(key.path));
  if (!key.required || !key.with.empty() || !key.without.empty())
    forms.push_back({{"type", "null"}});
  Json result = {{"description", key.meaning}};
  if (key.fallback && !key.fallback->is_null()) result["default"] = *key.fallback;
  result.update(forms.size() == 1 ? forms[0] : Json{{"anyOf", forms}});
  return result;
}

Json object_schema(std::string const& path) {
  Json object = {
      {"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
  std::vector<Key const*> const rows = below(path);
  for (Key const* const key : rows) {
    std::string const name = key->name();
    object["properties"][name] = schema_of(*key);
    if (key->is_choice) object["oneOf"].push_back(is_given(name));
    std::string const other(key->with.empty() ? key->without : key->with);
    if (other.empty() && key->required) object["required"].push_back(name);
    if (other.empty() || std::ranges::count(rows, key->path, &Key::path) > 1) continue;
    Json rule = {{"if", is_given(other)}};
    rule[key->with.empty() ? "then" : "else"] = {{"properties", {{name, {{"type", "null"}}}}}};
    if (key->required) rule[key->with.empty() ? "else" : "then"] = is_given(name);
    object["allOf"].push_back(rule);
  }
  return object;
}

/// A key or a rule a line, where it fits.
std::string laid_out(Json const& value, std::string const& indent) {
  constexpr std::size_t widest = 260;
  if (std::string text = value.dump(); text.size() <= widest || !value.is_structured()) return text;
  std::vector<std::string> lines;
  for (auto const& [name, item] : value.items()) {
    lines.push_back(indent + " " + (value.is_object() ? Json(name).dump() + ": " : "") +
                    laid_out(item, indent + " "));
  }
  return fmt::format("{}\n{}\n{}{}", value.is_object() ? '{' : '[', fmt::join(lines, ",\n"), indent,
                     value.is_object() ? '}' : ']');
}

}  // namespace

std::string schema() {
  Json root = {
      {"$schema", "https://json-schema.org/draft/2020-12/schema"},
      {"title", "Input of shower-sim run and shower-g4 run"},
      {"description", "Printed by shower-sim keys --schema. Null is the same as an absent key."}};
  root.update(object_schema(""));
  // The problems' schemas refer to these parts.
  Json parts = root["properties"];
  for (auto const& [name, key] : root["properties"].items()) key = {{"$ref", "#/$defs/" + name}};
  parts["hadronic"] = is_given("physics");
  parts["hadronic"]["properties"]["physics"]["allOf"] = Json::array({is_given("hadronic")});
  Json const known = {{"enum", particle_names}};
  parts["electromagnetic"]["properties"]["primaries"]["properties"]["particle"]["anyOf"] = {
      known, {{"type", {"array", "null"}}, {"items", known}}};
  root.update({{"if", {{"$ref", "#/$defs/hadronic"}}},
               {"else", {{"$ref", "#/$defs/electromagnetic"}}},
               {"$defs", parts}});
  return laid_out(root, "") + "\n";
}

std::string reference_page() {
  std::string page =
      "# Keys of an input\n\n"
      "`shower-sim keys` prints this page. An input is strict JSON in UTF-8, of at most 1 MiB, 32 "
      "levels and 1,000 keys in an\n"
      "object. An unknown or repeated key is an error, letter case counts, and `null` is the same "
      "as an absent key.\n"
      "Paths are relative to the input file or, with `-`, to the working directory.\n\n"
      "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
  for (Key const& key : table()) {
    std::string condition;
    if (!key.with.empty()) condition = fmt::format(", with `{}`", key.with);
    if (!key.without.empty()) condition = fmt::format(", without `{}`", key.without);
    bool const has_default = key.fallback && !key.fallback->is_null() && !key.fallback->is_object();
    page += fmt::format("| `{}`{} | {} | {} | {} |\n", key.path, condition,
                        key.value.kind == Value::Kind::object ? "" : wording(key.value),
                        key.required    ? "Required"
                        : key.is_choice ? "One of these"
                        : has_default   ? "`" + key.fallback->dump() + "`"
                                        : "",
                        key.meaning);
  }
  return page;
}

}  // namespace shower::keys
