#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/vec3.hpp"

/// What an input asks to be kept of each event.
namespace shower {

struct DepositRequest {
  std::filesystem::path file{};
  std::vector<std::string> volumes{};  ///< With none, those tagged as sensitive.
  bool time = false;
  /// If given, the light is kept too. In cm/MeV, by material; the others are not quenched.
  std::optional<std::map<std::string, double>> birks{};
};

struct GridRequest {
  std::filesystem::path file;
  Vec3d origin;  ///< The middle of the cylinder's front.
  Vec3d axis;    ///< Of any length but 0.
  double length;
  double radius;
  std::array<int, 3> cells;            ///< In depth, angle and radius.
  std::vector<std::string> volumes{};  ///< With none, all.

  [[nodiscard]] std::size_t cell_count() const {
    return std::size_t{1} * cells[0] * cells[1] * cells[2];
  }
};

struct CrossingRequest {
  std::filesystem::path file;
  std::vector<std::string> volumes;
};

}  // namespace shower
