#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

struct _xmlDoc;
struct _xmlNode;

namespace shower::gdml {

/// A handle to an XML element. It and the views that it gives live as long as their `Document`.
class Element {
 public:
  explicit Element(_xmlNode const* node) : node_(node) {}

  [[nodiscard]] std::string_view tag() const;
  [[nodiscard]] std::vector<Element> children() const;
  [[nodiscard]] std::string text() const;

  /// Without the spaces around it.
  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view name) const;
  [[nodiscard]] std::string_view required(std::string_view name) const;

  /// Warns of every other attribute: Geant4 ignores them, so a misspelt one reads as its default.
  void expect_attributes(std::initializer_list<std::string_view> known) const;

  template<class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }
  [[noreturn]] void refuse() const { fail("this version does not support <{}> here", tag()); }
  void warn(std::string_view message) const;

 private:
  /// The file, the line, and the nearest element that has a name.
  [[nodiscard]] std::string place() const;

  _xmlNode const* node_;
};

/// A parsed XML file. Nothing but that file is opened: no schema, entity or network address.
class Document {
 public:
  explicit Document(std::filesystem::path const& path);
  Document(Document const&) = delete;
  Document& operator=(Document const&) = delete;

  [[nodiscard]] Element root() const;

 private:
  std::string name_;
  std::unique_ptr<_xmlDoc, void (*)(_xmlDoc*)> document_;
};

std::string_view trim(std::string_view text);

}  // namespace shower::gdml
