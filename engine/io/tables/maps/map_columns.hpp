#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/tables/maps/map_table.hpp"
#include "transport/problem.hpp"

namespace shower::tables {

/// A line with a map's three counts of nodes.
struct NodeCounts {
  std::array<std::int64_t, 3> counts;
  std::size_t line;

  /// None unless the reader's line begins with such.
  static std::optional<NodeCounts> of(RowReader const& rows);
  /// Fails for a table of another length.
  void check(MapTable const& table, RowReader const& rows) const;
};

/// The named columns of a field map in a text file.
class MapColumns {
 public:
  struct Name {
    std::string text;  ///< With any unit.
    std::size_t line;
  };

  /// Whether names are meant as a map's, even if some are missing.
  static bool are_meant(std::span<std::string const> names);

  /// Fails unless each coordinate and component has one column. Others are passed over.
  MapColumns(std::span<Name const> names, RowReader const& rows);

  /// Reads from the row at which the reader stands to the end. The units are left open.
  [[nodiscard]] MapTable read_rows(RowReader& rows) const;

  /// Sets one dimension's units, from the columns, the input's key or the text. If none of them
  /// hints at any, it is the usual one, or without `has_usual` a fault.
  void set_units(MapTable& table, Dimension const& dimension, std::string const& key,
                 RowReader const& rows, bool has_usual) const;

 private:
  struct Column {
    Name name;
    std::optional<std::size_t> place;  ///< In a `MapTable::Row`.
    Dimension const* dimension;        ///< Null for one that is passed over, but for a magnitude.
    Unit const* unit;
    bool has_strange_unit;
  };

  MapTable::Names names_;
  std::vector<Column> columns_;
};

}  // namespace shower::tables
