#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/vec3.hpp"
#include "geometry/voxels/axis_order.hpp"
#include "materials/material.hpp"

namespace shower {
struct Overlaps;
}  // namespace shower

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

/// Six flat faces (trd, trap, para, tet), any of which may shrink to an edge or a point. The
/// corners are those at -z, then those at +z, each four in the order (-x, -y), (+x, -y), (-x, +y),
/// (+x, +y).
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

/// A polycone whose turn is made of flat sides. The outline's r is the distance of a side from the
/// axis, not that of a corner.
struct Polyhedra {
  std::vector<Corner> outline;
  int sides = 0;  ///< Each spans less than a half turn.
  Wedge span;     ///< Exactly 2 pi wide for a full turn.
};

struct Point2 {
  double x = 0;
  double y = 0;
};

/// A polygon, in either sense, that is scaled and then shifted linearly from section to section.
struct Extrusion {
  struct Section {
    double z = 0;
    Point2 offset;
    double scale = 1;
  };

  std::vector<Point2> outline;
  std::vector<Section> sections;  ///< Two or more, with z rising.
};

/// A ball or a shell, between two angles from the z axis.
struct Sphere {
  double inner = 0;
  double outer = 0;
  std::optional<double> theta_start;  ///< Above 0.
  std::optional<double> theta_end;    ///< Below pi.
  std::optional<Wedge> wedge;
};

/// A rod or pipe, bent into a circle about z whose radius is at least `outer`.
struct Torus {
  double inner = 0;
  double outer = 0;
  double swept = 0;
  std::optional<Wedge> wedge;
};

/// The region where squares . (x^2, y^2, z^2) + xz x z + yz y z + linear . (x, y, z) + constant is
/// not positive.
struct Quadric {
  Vec3d squares{0, 0, 0};
  Vec3d linear{0, 0, 0};
  double constant = 0;
  double xz = 0;
  double yz = 0;
};

/// What up to six quadrics have in common (cutTube, eltube, ellipsoid, elcone, paraboloid, hype,
/// and an arb8 with twisted sides).
struct QuadricSolid {
  std::vector<Quadric> surfaces;
  Vec3d low{};  ///< With `high`, a box that holds it.
  Vec3d high{};
  std::optional<Wedge> wedge;
};

/// A closed surface. A point is inside if a ray from it crosses an odd number of triangles, so it
/// does not matter which way they face.
struct Mesh {
  std::vector<std::array<Vec3d, 3>> triangles;
};

enum class Operation { unite, intersect, subtract };

struct Operand {
  std::size_t solid = 0;  ///< Always before the boolean in the list of solids.
  Transform transform;
  Vec3d scale{1, 1, 1};  ///< Applied before `transform`. No factor is 0.
};

struct Boolean {
  Operation operation = Operation::unite;
  Operand first;
  Operand second;
};

/// The union of one or more solids (multiUnion, scaledSolid, reflectedSolid).
struct Compound {
  std::vector<Operand> parts;
};

using Shape = std::variant<Box, Hexahedron, Cone, Polycone, Boolean, Polyhedra, Extrusion, Sphere,
                           Torus, QuadricSolid, Mesh, Compound>;

/// Calls `visit` with each `Operand` of a `Shape`, which may be constant. A primitive has none.
template<class AnyShape, class Visit>
void for_each_operand(AnyShape& shape, Visit visit) {
  if (auto* boolean = std::get_if<Boolean>(&shape)) {
    visit(boolean->first);
    visit(boolean->second);
  } else if (auto* compound = std::get_if<Compound>(&shape)) {
    for (auto& part : compound->parts) visit(part);
  }
}

struct Solid {
  std::string name;
  Shape shape;
  bool stands_in = false;  ///< For one that only Geant4 can track. Its shape is at best near.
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
  std::string name;  ///< Without an address, so not always unique.
  std::size_t solid = 0;
  std::size_t material = 0;
  RangeCuts cuts;
  std::vector<Placement> daughters;
  bool sensitive = false;
};

/// A grid counts as filling its box if their lengths differ by less than this fraction.
inline constexpr double phantom_fit = 1e-5;

struct Voxels {
  VoxelGrid grid;  ///< Centred on the origin.
  std::vector<std::uint8_t> labels;
  std::vector<float> densities;  ///< In g/cm^3. Empty if each voxel has its material's.
  std::string placing;           ///< The lines of its file that place it in a viewer.
  AxisOrder order{};             ///< That of its file.
};

/// The voxels that fill a box, around any daughters.
struct Phantom {
  std::size_t volume = 0;
  std::vector<Material> materials;  ///< By label. None is a vacuum, and names may repeat.
  std::uint8_t surrounding = 0;     ///< The label of the box's own material.
  std::shared_ptr<Voxels const> voxels;
  double copies = 1;           ///< Of the box, in the world.
  std::vector<double> masses;  ///< By label, in grams, over all copies, as if it had no daughters.

  [[nodiscard]] double density(std::size_t voxel) const {
    return voxels->densities.empty() ? materials[voxels->labels[voxel]].density
                                     : voxels->densities[voxel];
  }
};

/// Holds only the volumes and materials that can be reached from the world.
struct Detector {
  std::vector<Material> materials;
  std::vector<Solid> solids;
  std::vector<Volume> volumes;  ///< The world is last.
  std::optional<Phantom> phantom{};
  std::vector<std::filesystem::path> files{};  ///< All that were read: main, entities, modules.
  std::shared_ptr<Overlaps const> overlaps{};  ///< Null unless they have been looked for.

  /// Deposits are tallied for each volume, and then for each label of the phantom.
  [[nodiscard]] std::size_t tally_count() const {
    return volumes.size() + (phantom ? phantom->materials.size() : 0);
  }
};

}  // namespace shower::model
