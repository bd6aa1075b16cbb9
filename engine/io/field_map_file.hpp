#pragma once

#include <filesystem>

#include "field/field_map.hpp"

namespace shower {

/// Of each component, in tesla.
inline constexpr double max_field = 1000;

/// Reads the format of docs/fields.md. Throws `InputError`, naming the file and the line.
FieldMap read_field_map(std::filesystem::path const& path);

}  // namespace shower
