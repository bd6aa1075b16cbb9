#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec3.hpp"

namespace shower {

/// How a CT's values become matter. An empty list stands for that of Schneider et al. (2000).
struct CtCalibration {
  struct Point {
    double hounsfield;
    double density;  ///< In g/cm^3.
  };
  std::optional<double> intercept{};  ///< What a value needs added to be in Hounsfield units.
  std::vector<Point> densities{};     ///< Rising.
  std::vector<double> starts{};       ///< Rising: where each of the request's materials begins.
};

/// The voxels that `read_detector` is to fill a volume with.
struct PhantomRequest {
  std::string source;  ///< The input, as messages name it.
  std::string volume;
  std::filesystem::path image;  ///< Of labels, or with a `calibration` a CT.
  std::vector<std::string> materials;
  std::optional<std::filesystem::path> densities{};
  std::optional<CtCalibration> calibration{};
};

inline constexpr double max_voxel_density = 30;  ///< In g/cm^3. Osmium has 22.6.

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
