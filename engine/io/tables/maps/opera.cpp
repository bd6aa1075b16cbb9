/// The tables of OPERA and TOSCA, and those of HPS, which differ only in how they write units:
/// three counts of nodes, a numbered line for each column, a line that starts with 0, and rows.
/// Geant4's `PurgMagTabulatedField3D` and LCDD's `Cartesian3DMagneticFieldMap` read them.

#include <algorithm>

#include "io/tables/maps/map_columns.hpp"
#include "io/tables/maps/map_formats.hpp"

namespace shower::tables {
namespace {

/// A fourth number may follow them.
std::optional<NodeCounts> find_node_counts(RowReader& rows) {
  if (!rows.skip_titles() || rows.leading_numbers() > 4) return std::nullopt;
  return NodeCounts::of(rows);
}

/// The number that a line of the header starts with, or -1, and the rest of it.
std::pair<int, std::string_view> numbered_line(RowReader const& rows) {
  std::string_view text = rows.text();
  text.remove_prefix(std::min(text.find_first_not_of(" \t\""), text.size()));
  int number = -1;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  text.remove_prefix(std::min(text.find_first_not_of(" \t,;\""), text.size()));
  return {rows.leading_numbers() > 1 ? -1 : number,
          text.substr(0, text.find_last_not_of(" \t") + 1)};
}

}  // namespace

bool is_opera(RowReader& rows) {
  return find_node_counts(rows) && rows.next() && numbered_line(rows).first == 1;
}

MapTable read_opera(RowReader& rows, FieldMapKeys const& keys) {
  std::optional<NodeCounts> const counts = find_node_counts(rows);
  if (!counts) rows.fail("expected OPERA's three counts of nodes");
  constexpr int most_columns = 100;
  std::vector<MapColumns::Name> names;
  while (true) {
    bool const more = rows.next();
    auto const [number, name] = more ? numbered_line(rows) : std::pair(-1, std::string_view());
    if (number == 0) break;
    if (number != std::ssize(names) + 1 || number > most_columns) {
      rows.fail(fmt::format("expected column {}'s number and name, or the 0 that ends the header",
                            names.size() + 1));
    }
    names.push_back({std::string(name), rows.line()});
  }
  // LCDD takes any field in Geant4's own unit, so in HPS's files tesla would be a guess.
  bool const is_hps = keys.format == "hps" || std::ranges::any_of(names, [](auto const& name) {
                        return name.text.find('(') != std::string::npos;
                      });
  // Units may follow the 0.
  rows.note_title(numbered_line(rows).second);
  MapColumns const columns(names, rows);
  rows.next();
  MapTable table = columns.read_rows(rows);
  counts->check(table, rows);
  columns.set_units(table, lengths, keys.length_unit, rows, /*has_usual=*/false);
  columns.set_units(table, fields, keys.field_unit, rows, /*has_usual=*/!is_hps);
  return table;
}

}  // namespace shower::tables
