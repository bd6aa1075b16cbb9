#pragma once

#include "io/tables/maps/map_table.hpp"
#include "transport/problem.hpp"

/// For each format of field maps, whether a file has it, and its reader. Both start at the first
/// line.
namespace shower::tables {

bool is_opera(RowReader& rows);
MapTable read_opera(RowReader& rows, FieldMapKeys const& keys);

MapTable read_map_columns(RowReader& rows, FieldMapKeys const& keys);

/// JSON, which has no rows.
MapTable read_celeritas(std::filesystem::path const& path, FieldMapKeys const& keys);

}  // namespace shower::tables
