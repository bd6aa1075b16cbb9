#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/vec3.hpp"
#include "materials/material.hpp"

/// A detector as a file describes it: the input from which the navigator's arrays are built.
/// Lengths are in cm and angles in radians. Indices refer to the lists of `Detector`.
namespace shower::model {

/// Takes a point of the placed object into the frame that holds it: rotation * point + translation.
/// The matrix is orthogonal, and may mirror.
struct Transform {
  Matrix3<double> rotation;
  Vec3d translation{0, 0, 0};
};

struct Box {
  Vec3d half{};
};

/// Six flat faces (trd, trap), any of which may shrink to an edge or a point. The corners are
/// those at -z, then those at +z, each four in the order (-x, -y), (+x, -y), (-x, +y), (+x, +y).
struct Hexahedron {
  std::array<Vec3d, 8> corners{};
};

/// A range of azimuth about z.
struct Wedge {
  double start = 0;
  double width = 0;
};

/// A tube or cone about z, with its radii at -half_z (low) and +half_z (high).
struct Cone {
  double half_z = 0;
  double inner_low = 0;
  double outer_low = 0;
  double inner_high = 0;
  double outer_high = 0;
  std::optional<Wedge> wedge;  ///< None for a full turn.
};

struct Corner {
  double r = 0;
  double z = 0;
};

/// A closed polygon in (r, z), in either sense and perhaps with repeated corners, turned about z.
struct Polycone {
  std::vector<Corner> outline;
  std::optional<Wedge> wedge;
};

enum class Operation { unite, intersect, subtract };

struct Operand {
  std::size_t solid = 0;  ///< Always before the boolean in the list of solids.
  Transform transform;
};

struct Boolean {
  Operation operation = Operation::unite;
  Operand first;
  Operand second;
};

using Shape = std::variant<Box, Hexahedron, Cone, Polycone, Boolean>;

struct Solid {
  std::string name;
  Shape shape;
};

struct Placement {
  std::size_t volume = 0;  ///< Always before its mother in the list of volumes.
  Transform transform;
  int copy = 0;  ///< Its copy number.
};

inline constexpr double default_range_cut = 0.07;

/// Production cuts, as ranges.
struct RangeCuts {
  double photon = default_range_cut;
  double electron = default_range_cut;

  bool operator==(RangeCuts const&) const = default;
};

/// A logical volume.
struct Volume {
  std::string name;  ///< Without a `0x...` suffix, so not always unique.
  std::size_t solid = 0;
  std::size_t material = 0;
  RangeCuts cuts;
  std::vector<Placement> daughters;
  bool sensitive = false;
};

/// Holds only the volumes and materials that can be reached from the world.
struct Detector {
  std::vector<Material> materials;
  std::vector<Solid> solids;
  std::vector<Volume> volumes;  ///< The world is last.
};

}  // namespace shower::model
