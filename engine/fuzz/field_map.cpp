#include "fuzz/fuzz.hpp"
#include "io/tables/maps/field_map_file.hpp"

void shower::fuzz::parse(std::string_view input) { read_field_map(write("map.txt", input)); }
