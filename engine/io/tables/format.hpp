#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "io/tables/row_reader.hpp"

namespace shower::tables {

/// A row of a table of formats.
template<class Table, class Keys>
struct Format {
  std::string_view name;
  bool (*is_this)(RowReader&);  ///< Null for one that is taken only when it is named.
  Table (*read)(RowReader&, Keys const&);
};

/// The format of this name, or without one the first that the file has, or else the last. The
/// reader is left at the start.
template<class Formats>
auto const& choose_format(Formats const& formats, std::string_view name, RowReader& rows) {
  auto const found = std::ranges::find_if(formats, [&](auto const& format) {
    if (!name.empty()) return format.name == name;
    rows.preview();
    return format.is_this != nullptr && format.is_this(rows);
  });
  rows.start();
  return found == formats.end() ? formats.back() : *found;
}

template<class Formats>
std::vector<std::string_view> names_of(Formats const& formats) {
  std::vector<std::string_view> names;
  for (auto const& format : formats) names.push_back(format.name);
  return names;
}

}  // namespace shower::tables
