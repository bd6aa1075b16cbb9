#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "field/field_map.hpp"
#include "transport/problem.hpp"

namespace shower {

/// Of each component, in tesla.
inline constexpr double max_field = 1000;

std::vector<std::string_view> field_map_formats();

/// Reads the formats of docs/guides/fields.md. Throws `InputError`, naming the file and the line.
FieldMap read_field_map(std::filesystem::path const& path, FieldMapKeys const& keys = {});

}  // namespace shower
