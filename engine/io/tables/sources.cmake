add_io_sources(tables
  energy_input.cpp
  field_input.cpp
  field_map_file.cpp
  line_reader.cpp
  spectrum_file.cpp)

showerbench_add_test(table_files_test
  SOURCES tests/field_map_file_test.cpp
  LIBRARIES shower_io ZLIB::ZLIB)
