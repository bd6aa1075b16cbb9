#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "geometry/voxel_grid.hpp"

namespace shower {

/// A three-dimensional image in ITK's MetaImage format, of one number for each voxel.
struct MetaImage {
  VoxelGrid grid;       ///< In cm, and centred on the origin whatever the file's `Offset`.
  std::string placing;  ///< The header's lines that place it in a viewer.
  std::vector<float> values;
};

/// Reads a `.mha` file, or a `.mhd` file and the data that it names. Throws `InputError`.
MetaImage read_meta_image(std::filesystem::path const& path);

/// The file that holds an image's values, which may be its own. Throws `InputError`.
std::filesystem::path meta_image_data_file(std::filesystem::path const& path);

/// The header for floats that are in `data_file`, or follow it if that is `LOCAL`.
std::string meta_image_header(VoxelGrid const& grid, std::string_view placing,
                              std::string_view comment, std::string_view data_file);

}  // namespace shower
