add_io_sources(tables
  energy_input.cpp
  field_input.cpp
  field_map_file.cpp
  line_reader.cpp
  spectrum_file.cpp
  tables/celeritas.cpp
  tables/egsnrc.cpp
  tables/energy_unit.cpp
  tables/gate.cpp
  tables/map_columns.cpp
  tables/map_table.cpp
  tables/mcgpu.cpp
  tables/opera.cpp
  tables/plain_map.cpp
  tables/plain_spectrum.cpp
  tables/row_reader.cpp
  tables/spectrum_columns.cpp
  tables/spectrum_table.cpp
  tables/tube_models.cpp
  tables/units.cpp
  tables/words.cpp)

showerbench_add_test(table_files_test
  SOURCES tests/field_map_file_test.cpp
  LIBRARIES shower_io ZLIB::ZLIB)
