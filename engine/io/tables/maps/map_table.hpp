#pragma once

#include <array>
#include <deque>

#include "field/field_map.hpp"
#include "io/tables/units.hpp"

namespace shower::tables {

inline constexpr std::size_t max_map_nodes = 4'500'000;

/// A field map as a file of any format gives it.
struct MapTable {
  /// Three coordinates, of which an r-z map uses two, and then three components.
  static constexpr std::size_t places = 6;
  static constexpr std::size_t first_component = 3;
  using Names = std::array<std::string_view, places>;
  static constexpr Names cartesian = {"x", "y", "z", "bx", "by", "bz"};
  static constexpr Names cylindrical = {"r", "z", "", "br", "bphi", "bz"};

  struct Row {
    std::array<double, places> values;
    std::size_t line;  ///< 0 for none.
  };

  std::string file;  ///< As messages name it.
  Names names = cartesian;
  std::array<Unit const*, places> units{};  ///< Null for a place that is not used.
  std::deque<Row> rows{};
};

/// Checks that the rows fill an even grid.
FieldMap make_field_map(MapTable table);

}  // namespace shower::tables
