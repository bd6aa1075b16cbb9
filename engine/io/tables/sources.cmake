add_io_sources(tables
  tables/maps/field_map_file.cpp
  files/line_reader.cpp
  tables/spectra/spectrum_file.cpp
  tables/maps/celeritas.cpp
  tables/spectra/egsnrc.cpp
  tables/spectra/energy_unit.cpp
  tables/spectra/gate.cpp
  tables/maps/map_columns.cpp
  tables/maps/map_table.cpp
  tables/spectra/mcgpu.cpp
  tables/maps/opera.cpp
  tables/maps/plain_map.cpp
  tables/spectra/plain_spectrum.cpp
  tables/row_reader.cpp
  tables/spectra/spectrum_columns.cpp
  tables/spectra/spectrum_table.cpp
  tables/spectra/tube_models.cpp
  tables/units.cpp
  tables/words.cpp)

showerbench_add_test(table_files_test
  SOURCES tests/field_map_file_test.cpp
  LIBRARIES shower_io ZLIB::ZLIB)
