/// A field map under a line of names.

#include <algorithm>

#include "io/tables/maps/map_columns.hpp"
#include "io/tables/maps/map_formats.hpp"

namespace shower::tables {
namespace {

void check_format_line(RowReader::Note const& note, RowReader const& rows) {
  std::vector<Word> const words = words_of(note.text);
  if (note.is_comment || words.size() != 2 || words[0].text != "format") return;
  if (words[1].text != "1") {
    rows.fail_at(note.line, fmt::format("this version reads format 1, not {:.40}", words[1].typed));
  }
}

/// The last line of names, with the units of any line below it. One in a comment serves if there is
/// no other.
std::vector<MapColumns::Name> find_map_header(RowReader const& rows) {
  std::vector<MapColumns::Name> header;
  bool is_comment = true;
  for (RowReader::Note const& note : rows.notes()) {
    check_format_line(note, rows);
    std::vector<std::string> const names = split_names(note.text, rows.cells().size());
    auto const is_unit = [](std::string const& name) {
      std::vector<Word> const words = words_of(name);
      return words.size() == 1 && (is_any_unit(words[0].text) || words[0].text == "in");
    };
    if (names.size() == header.size() && std::ranges::count_if(names, is_unit) >= 2) {
      for (std::size_t i = 0; i < names.size(); ++i) header[i].text += ' ' + names[i];
    } else if (MapColumns::are_meant(names) &&
               (!note.is_comment ||
                (is_comment && (header.empty() || names.size() == rows.cells().size())))) {
      header.clear();
      // pandas gives its index no name.
      if (note.text.find_first_of(",;\t") == 0 && names.size() + 1 == rows.cells().size()) {
        header.push_back({"", note.line});
      }
      for (std::string const& name : names) header.push_back({name, note.line});
      is_comment = note.is_comment;
    }
  }
  return header;
}

}  // namespace

MapTable read_map_columns(RowReader& rows, FieldMapKeys const& keys) {
  // Some of Geant4's examples begin with the counts of nodes.
  std::optional<NodeCounts> counts;
  if (rows.skip_titles() && rows.cells().size() == 3) counts = NodeCounts::of(rows);
  if (counts) rows.skip_titles();
  std::vector<MapColumns::Name> const header = find_map_header(rows);
  if (header.empty()) {
    rows.fail(
        "the map has no header; put 'r z Br Bz' or 'x y z Bx By Bz' above its rows, each name with "
        "its unit, as in 'x [mm]'");
  }
  rows.expect_no_lost_row();
  MapColumns const columns(header, rows);
  MapTable table = columns.read_rows(rows);
  if (counts) counts->check(table, rows);
  columns.set_units(table, lengths, keys.length_unit, rows, /*has_usual=*/true);
  columns.set_units(table, fields, keys.field_unit, rows, /*has_usual=*/true);
  return table;
}

}  // namespace shower::tables
