#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "geometry/voxels/axis_order.hpp"

namespace shower {

/// A three-dimensional image in ITK's MetaImage format, of one number for each voxel.
struct MetaImage {
  VoxelGrid grid;  ///< In cm, along the axes of the image's space, and centred on the origin.
  AxisOrder order;
  Vec3d centre{0, 0, 0};  ///< In the image's space, in cm.
  bool has_offset = false;
  std::string placing;        ///< Header lines that put an image of its order in its place.
  std::vector<float> values;  ///< In the file's order.
  bool is_unsigned = false;
  /// What the header says that the values are to be multiplied by, and then to have added.
  double slope = 1;
  std::optional<double> intercept;
  std::vector<std::filesystem::path> files;  ///< The header's, and the data's if that is another.

  /// Throws `InputError` about one of `values`.
  [[noreturn]] void fail_at(std::size_t index, std::string_view cause) const;
};

/// Reads a `.mha` file, or a `.mhd` file and the data that it names. Throws `InputError`.
MetaImage read_meta_image(std::filesystem::path const& path);

/// The file that holds an image's values, which may be its own. Throws `InputError`.
std::filesystem::path meta_image_data_file(std::filesystem::path const& path);

/// The header for floats that are in `data_file`, or follow it if that is `LOCAL`.
std::string meta_image_header(VoxelGrid const& grid, std::string_view placing,
                              std::string_view comment, std::string_view data_file);

}  // namespace shower
