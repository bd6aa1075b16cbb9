#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "io/gdml/text/document.hpp"

namespace shower::gdml {

/// Lets an element be read as another kind, whose attributes it may spell differently.
struct Disguise {
  struct Spelling {
    std::string_view asked;
    std::string_view written;
  };

  std::string_view tag;
  std::span<Spelling const> spellings{};
};

/// A handle to an XML element. It and the views that it gives live as long as their `Document`.
class Element {
 public:
  class Children;

  /// The root.
  explicit Element(Document const& document) : document_(&document) {}

  /// Without a namespace prefix.
  [[nodiscard]] std::string_view tag() const;
  [[nodiscard]] Children children() const;
  /// The first with this tag.
  [[nodiscard]] std::optional<Element> child(std::string_view tag) const;
  [[nodiscard]] Element required_child(std::string_view tag) const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] Document const& document() const { return *document_; }
  [[nodiscard]] Element disguised(Disguise const& disguise) const;

  /// Without the spaces around it.
  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view name) const;
  [[nodiscard]] std::string_view required(std::string_view name) const;
  /// With them.
  [[nodiscard]] std::optional<std::string_view> verbatim(std::string_view name) const;

  [[nodiscard]] std::vector<std::string_view> attribute_names() const;

  /// Warns of every other attribute: Geant4 ignores them, so a misspelt one reads as its default.
  void expect_attributes(std::vector<std::string_view> const& known) const;

  /// Throws `LimitError` if the geometry's budget has less left.
  void spend(Resource resource, double amount) const;

  /// Spends what so many more copies of its content would, if they were written out.
  void spend_on_copies(double copies) const;

  template<class Error = InputError, class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw Error("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }
  [[noreturn]] void refuse() const { fail("this version does not support <{}> here", tag()); }
  template<class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    if (!document_->budget.takes_warnings()) return;
    document_->budget.warn(place() + ": " + fmt::format(format, std::forward<Args>(args)...));
  }
  void ignore() const { warn("as by Geant4, it is ignored here"); }

 private:
  Element(Document const* document, std::uint32_t index) : document_(document), index_(index) {}

  [[nodiscard]] Document::Node const& node() const { return document_->nodes[index_]; }
  [[nodiscard]] std::string_view spelling(std::string_view name) const;

  /// The file, the line, and the nearest element that has a name.
  [[nodiscard]] std::string place() const;

  Document const* document_;
  std::uint32_t index_ = 0;
  Disguise const* disguise_ = nullptr;
};

/// The children of an element that are yet to be visited: a range, and its own iterator.
class Element::Children {
 public:
  explicit Children(Element parent)
      : next_(parent.document_, parent.index_ + 1), end_(parent.node().end) {}

  [[nodiscard]] Children begin() const { return *this; }
  static std::default_sentinel_t end() { return {}; }
  [[nodiscard]] bool empty() const { return next_.index_ == end_; }

  Element operator*() const { return next_; }
  void operator++() { next_.index_ = next_.node().end; }
  bool operator==(std::default_sentinel_t /*end*/) const { return empty(); }

 private:
  Element next_;
  std::uint32_t end_;
};

inline Element::Children Element::children() const { return Children(*this); }

std::string_view trim(std::string_view text);
std::string replace_each(std::string_view text, std::string_view from, std::string_view to);

}  // namespace shower::gdml
