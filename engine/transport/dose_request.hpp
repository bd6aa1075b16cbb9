#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec3.hpp"

namespace shower {

/// The voxels that `read_detector` is to fill a volume with.
struct PhantomRequest {
  std::string source;  ///< The input, as messages name it.
  std::string volume;
  std::filesystem::path labels;
  std::vector<std::string> materials;
  std::optional<std::filesystem::path> densities{};
};

inline constexpr std::array<std::string_view, 3> axis_names = {"x", "y", "z"};

struct DoseRequest {
  struct Box {
    Vec3<int> cells;
    Vec3d size;  ///< Of them all.
    Vec3d centre;
  };
  std::optional<Box> box{};  ///< In the world's frame. None for the phantom's own voxels.
  std::optional<std::filesystem::path> file{};
  std::optional<int> curve_axis{};
};

}  // namespace shower
