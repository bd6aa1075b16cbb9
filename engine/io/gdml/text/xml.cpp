#include "io/gdml/text/xml.hpp"

#include <algorithm>
#include <vector>

#include "io/files/text_file.hpp"
#include "json/spelling.hpp"

namespace shower::gdml {

std::string_view trim(std::string_view text) {
  auto const is_space = [](unsigned char letter) { return letter <= ' '; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string replace_each(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string_view Element::tag() const {
  if (disguise_) return disguise_->tag;
  std::string_view const name = document_->names[node().tag];
  return name.substr(name.rfind(':') + 1);
}

std::optional<Element> Element::child(std::string_view tag) const {
  for (Element const element : children()) {
    if (element.tag() == tag) return element;
  }
  return std::nullopt;
}

Element Element::required_child(std::string_view tag) const {
  auto const element = child(tag);
  if (!element) fail("it needs a <{}>", tag);
  return *element;
}

std::string_view Element::text() const { return attribute(Document::text_name).value_or(""); }

Element Element::disguised(Disguise const& disguise) const {
  Element element = *this;
  element.disguise_ = &disguise;
  return element;
}

std::string_view Element::spelling(std::string_view name) const {
  if (!disguise_) return name;
  auto const found = std::ranges::find(disguise_->spellings, name, &Disguise::Spelling::asked);
  return found == disguise_->spellings.end() ? name : found->written;
}

std::optional<std::string_view> Element::attribute(std::string_view name) const {
  auto const value = verbatim(name);
  return value ? std::optional(trim(*value)) : std::nullopt;
}

std::optional<std::string_view> Element::verbatim(std::string_view name) const {
  name = spelling(name);
  auto const& attributes = document_->attributes;
  for (auto i = node().first_attribute; i < document_->nodes[index_ + 1].first_attribute; ++i) {
    if (document_->names[attributes[i].name] != name) continue;
    return std::string_view(document_->values)
        .substr(attributes[i].start, attributes[i + 1].start - attributes[i].start);
  }
  return std::nullopt;
}

std::string_view Element::required(std::string_view name) const {
  auto const value = attribute(name);
  if (!value) fail("the attribute '{}' is missing", spelling(name));
  return *value;
}

std::vector<std::string_view> Element::attribute_names() const {
  std::vector<std::string_view> names;
  names.reserve(document_->nodes[index_ + 1].first_attribute - node().first_attribute);
  for (auto i = node().first_attribute; i < document_->nodes[index_ + 1].first_attribute; ++i) {
    names.emplace_back(document_->names[document_->attributes[i].name]);
  }
  return names;
}

void Element::expect_attributes(std::vector<std::string_view> const& known) const {
  if (!document_->budget.takes_warnings()) return;
  auto const written = [&](std::string_view name) { return spelling(name); };
  for (std::string_view const name : attribute_names()) {
    if (std::ranges::find(known, name, written) != known.end()) continue;
    if (name == Document::text_name || name.starts_with("xmlns")) continue;
    std::vector<std::string_view> choices(known.size());
    std::ranges::transform(known, choices.begin(), written);
    warn("the unknown attribute '{}' is ignored; did you mean '{}'?", name,
         nearest_word(name, choices));
  }
}

void Element::spend(Resource resource, double amount) const {
  if (!document_->budget.spend(resource, amount)) fail<LimitError>("{}", Budget::excess(resource));
}

void Element::spend_on_copies(double copies) const {
  std::uint32_t const first = document_->nodes[index_ + 1].first_attribute;
  std::uint32_t const last = document_->nodes[node().end].first_attribute;
  spend(Resource::xml_items, copies * ((node().end - index_) + (last - first)));
  spend(Resource::bytes,
        copies * (document_->attributes[last].start - document_->attributes[first].start));
}

std::string Element::place() const {
  std::string start = fmt::format("{}:{}: <{}>", display_name(document_->files[node().file]),
                                  node().line, Element(document_, index_).tag());
  for (std::uint32_t index = index_; index != 0; index = document_->nodes[index].parent) {
    if (auto const name = Element(document_, index).attribute("name")) {
      return fmt::format("{} {}'{:.200}'", start, index == index_ ? "" : "in ", *name);
    }
  }
  return start;
}

}  // namespace shower::gdml
