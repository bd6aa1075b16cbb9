#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/gdml/budget.hpp"
#include "io/gdml/text/folder.hpp"

namespace shower::gdml {

/// An XML file with its entities expanded, in flat arrays that are smaller than its text. It is
/// read through `Element`.
struct Document {
  /// An element. Its descendants follow it in `nodes`.
  struct Node {
    std::uint32_t end;  ///< The node after its last descendant.
    std::uint32_t parent;
    std::uint32_t first_attribute;  ///< They end where those of the next node begin.
    std::uint32_t line;
    std::uint16_t tag;  ///< In `names`.
    std::uint16_t file;
  };

  struct Attribute {
    std::uint32_t start;  ///< Of its value in `values`, which ends where the next one starts.
    std::uint16_t name;
  };

  /// The text that an element begins with is kept as an attribute of this name.
  static constexpr std::string_view text_name = "#text";

  /// Opens the file and the entities in `folder` that it uses: no schema, DTD or network address.
  Document(std::filesystem::path const& path, Folder const& folder, Budget& shared_budget);
  Document(Document const&) = delete;
  Document& operator=(Document const&) = delete;

  Budget& budget;
  std::vector<std::filesystem::path> files;
  std::deque<std::string> names;
  std::vector<Node> nodes;            ///< The root first, and an end marker last.
  std::vector<Attribute> attributes;  ///< An end marker is last.
  std::string values;
};

}  // namespace shower::gdml
