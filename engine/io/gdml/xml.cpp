#include "io/gdml/xml.hpp"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/tree.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "io/gdml/limits.hpp"
#include "io/spelling.hpp"
#include "io/text_file.hpp"

namespace shower::gdml {
namespace {

std::string_view view(xmlChar const* text) {
  return text ? reinterpret_cast<char const*>(text) : "";
}

/// Keeps each element's line in its user data, because libxml2's own field stops at 65535.
template<class... Args>
void start_element(void* user_data, Args... args) {
  auto* const context = static_cast<xmlParserCtxt*>(user_data);
  xmlSAX2StartElementNs(context, args...);
  if (context->node) {
    context->node->_private = reinterpret_cast<void*>(std::intptr_t{xmlSAX2GetLineNumber(context)});
  }
}

/// The first error is the cause; those after it are its echoes.
struct FirstError {
  int code = XML_ERR_OK;
  int line = 0;
  std::string message;
};

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string_view Element::tag() const { return view(node_->name); }

std::vector<Element> Element::children() const {
  std::vector<Element> elements;
  for (xmlNode const* child = node_->children; child; child = child->next) {
    if (child->type == XML_ELEMENT_NODE) elements.emplace_back(child);
  }
  return elements;
}

std::string Element::text() const {
  std::string content;
  for (xmlNode const* child = node_->children; child; child = child->next) {
    if (child->type == XML_TEXT_NODE) content += view(child->content);
  }
  return content;
}

std::optional<std::string_view> Element::attribute(std::string_view name) const {
  for (xmlAttr const* item = node_->properties; item; item = item->next) {
    if (view(item->name) == name) return item->children ? trim(view(item->children->content)) : "";
  }
  return std::nullopt;
}

std::string_view Element::required(std::string_view name) const {
  auto const value = attribute(name);
  if (!value) fail("the attribute '{}' is missing", name);
  return *value;
}

void Element::expect_attributes(std::initializer_list<std::string_view> known) const {
  for (xmlAttr const* item = node_->properties; item; item = item->next) {
    std::string_view const name = view(item->name);
    if (std::ranges::find(known, name) != known.end()) continue;
    warn(fmt::format("the unknown attribute '{}' is ignored; did you mean '{}'?", name,
                     nearest_word(name, known)));
  }
}

void Element::warn(std::string_view message) const {
  fmt::print(stderr, "warning: {}: {}\n", place(), message);
}

std::string Element::place() const {
  std::string const start =
      fmt::format("{}:{}: <{}>", *static_cast<std::string const*>(node_->doc->_private),
                  reinterpret_cast<std::intptr_t>(node_->_private), tag());
  for (xmlNode const* node = node_; node->type == XML_ELEMENT_NODE; node = node->parent) {
    if (auto const name = Element(node).attribute("name")) {
      return fmt::format("{} {}'{}'", start, node == node_ ? "" : "in ", *name);
    }
  }
  return start;
}

Document::Document(std::filesystem::path const& path)
    : name_(display_name(path)), document_(nullptr, xmlFreeDoc) {
  std::string const text = read_text_file(path, max_file_bytes);
  std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)> const context(xmlNewParserCtxt(),
                                                                         xmlFreeParserCtxt);
  if (!context) throw std::bad_alloc();

  FirstError first;
  context->_private = &first;
  context->sax->startElementNs = start_element;
  context->sax->serror = [](void* user_data, auto error) {
    auto& kept = *static_cast<FirstError*>(static_cast<xmlParserCtxt*>(user_data)->_private);
    if (kept.code != XML_ERR_OK || error->level == XML_ERR_WARNING) return;
    if (error->domain == XML_FROM_NAMESPACE) return;  // Such as `xsi:` used without `xmlns:xsi`.
    std::string_view const message = error->message;
    kept = {error->code, error->line,
            fmt::format("malformed or cut-short XML: {}", message.substr(0, message.find('\n')))};
  };
  context->sax->entityDecl = [](void* user_data, xmlChar const* name, auto...) {
    auto* const parser = static_cast<xmlParserCtxt*>(user_data);
    *static_cast<FirstError*>(parser->_private) = {
        XML_ERR_USER_STOP, xmlSAX2GetLineNumber(parser),
        fmt::format("the entity '{}': this version does not support entities", view(name))};
    xmlStopParser(parser);
  };

  document_.reset(xmlCtxtReadMemory(
      context.get(), text.data(), static_cast<int>(text.size()), nullptr, nullptr,
      XML_PARSE_NONET | XML_PARSE_NOBLANKS | XML_PARSE_NOCDATA | XML_PARSE_COMPACT));
  if (first.code == XML_ERR_NO_MEMORY) throw std::bad_alloc();
  if (first.code != XML_ERR_OK) throw InputError("{}:{}: {}", name_, first.line, first.message);
  if (!document_) throw InputError("{}: malformed XML", name_);
  document_->_private = &name_;
}

Element Document::root() const { return Element(xmlDocGetRootElement(document_.get())); }

}  // namespace shower::gdml
