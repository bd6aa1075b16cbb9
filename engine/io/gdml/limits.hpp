#pragma once

#include <cstddef>

#include "io/files/text_file.hpp"

/// Bounds on the time and memory that a file can ask for. docs/reference/gdml.md lists them.
namespace shower::gdml {

// Totals over all the files of a geometry, as if its loops and entities were written out.
inline constexpr std::size_t max_file_bytes = 256 * mebibyte;
inline constexpr std::size_t max_xml_items = 16'000'000;  ///< Elements and attributes.
inline constexpr std::size_t max_files = 10'000;
inline constexpr std::size_t max_definitions = 1 << 20;
inline constexpr std::size_t max_solids = 1 << 18;
inline constexpr std::size_t max_faces = 16'000'000;
inline constexpr std::size_t max_edge_pairs = 100'000'000;
inline constexpr std::size_t max_volumes = 1 << 18;
inline constexpr std::size_t max_faulty_definitions = 50'000;
inline constexpr std::size_t max_placements = 4'000'000;
inline constexpr std::size_t max_operands = 2'000'000;  ///< Primitives in the volumes' booleans.
inline constexpr std::size_t max_warnings = 1000;

// Within one XML document.
inline constexpr std::size_t max_xml_depth = 256;
inline constexpr std::size_t max_xml_names = 1024;  ///< Distinct tags and names of attributes.
inline constexpr std::size_t max_xml_name_length = 256;
inline constexpr std::size_t max_tag_bytes = 16 * mebibyte;
inline constexpr std::size_t max_entities = 1024;
inline constexpr std::size_t max_entity_bytes = 16 * mebibyte;  ///< What internal ones expand to.

inline constexpr std::size_t max_file_depth = 32;  ///< Of modules, and of external entities.
inline constexpr std::size_t max_expression_depth = 256;
inline constexpr std::size_t max_assembly_depth = 64;
inline constexpr std::size_t max_volume_depth = 64;
inline constexpr int max_path_bits = 64;
inline constexpr std::size_t max_boolean_depth = 256;
inline constexpr std::size_t max_boolean_primitives = 32768;
inline constexpr std::size_t max_ingredients = 256;
inline constexpr double max_length = 1e12;  ///< cm.

}  // namespace shower::gdml
