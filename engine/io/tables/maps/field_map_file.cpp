#include "io/tables/maps/field_map_file.hpp"

#include "io/files/text_file.hpp"
#include "io/tables/format.hpp"
#include "io/tables/maps/map_formats.hpp"

namespace shower {
namespace tables {
namespace {

constexpr RowReader::Limits map_limits{384 * mebibyte, 4 * max_map_nodes, mebibyte};
constexpr std::string_view json_map = "celeritas";

constexpr std::array<Format<MapTable, FieldMapKeys>, 3> map_readers = {
    {{"opera", is_opera, read_opera},
     {"hps", nullptr, read_opera},
     {"columns", nullptr, read_map_columns}}};

MapTable read_map_table(std::filesystem::path const& path, FieldMapKeys const& keys) {
  LineReader lines(path);
  std::string_view const start = lines.ahead();
  bool const is_json = start.substr(0, start.find_first_not_of(" \t\r\n") + 1).ends_with('{');
  if (keys.format.empty() ? is_json : keys.format == json_map) return read_celeritas(path, keys);
  RowReader rows(std::move(lines), map_limits);
  return choose_format(map_readers, keys.format, rows).read(rows, keys);
}

}  // namespace
}  // namespace tables

std::vector<std::string_view> field_map_formats() {
  std::vector<std::string_view> names = names_of(tables::map_readers);
  names.push_back(tables::json_map);
  return names;
}

FieldMap read_field_map(std::filesystem::path const& path, FieldMapKeys const& keys) {
  return make_field_map(tables::read_map_table(path, keys));
}

}  // namespace shower
