#pragma once

#include <cstddef>

#include "io/text_file.hpp"

/// Bounds on the time and memory that a file can ask for. docs/gdml.md lists them.
namespace shower::gdml {

inline constexpr std::size_t max_file_bytes = 256 * mebibyte;
inline constexpr std::size_t max_placements = 4'000'000;
inline constexpr std::size_t max_volume_depth = 64;
inline constexpr std::size_t max_boolean_depth = 256;
inline constexpr std::size_t max_boolean_primitives = 4096;
inline constexpr std::size_t max_ingredients = 256;
inline constexpr double max_length = 1e12;  ///< cm.

}  // namespace shower::gdml
