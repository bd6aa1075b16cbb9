#pragma once

#include <cstdint>

#include "core/index.hpp"
#include "core/vec3.hpp"
#include "geometry/navigation/navigator_choice.hpp"
#include "geometry/surfaces/regions.hpp"

/// Solids as the navigator stores them. Each kind answers two questions:
/// - `signed_distance`: negative inside, and never larger in size than the distance to the surface;
/// - `next_hit`: where a ray next leaves the solid, or next enters it.
/// A hit may be false near an edge, since the navigator locates the track again after each one. It
/// is never missed. Large solids save work when told how much is `enough`: a distance beyond that
/// may be given as any other beyond it, though a signed distance stays a bound.
namespace shower {

inline constexpr double never = math::infinity<double>;
/// Stands for 0 where the sign must survive.
inline constexpr double least_distance = 1e-300;
inline constexpr int face_count = 6;

struct Ray {
  Vec3d position;
  Vec3d direction;
};

struct Hit {
  double distance = never;
  Vec3d normal{0, 0, 0};  ///< Unit, towards the far side of the surface.
  int face = 0;           ///< Below `face_count`. Only a hint for finding the next volume.
};

enum class SolidKind : std::uint32_t {
  box,
  polytope,
  cone,
  polycone,
  polyhedra,
  extrusion,
  sphere,
  torus,
  quadrics,
  mesh,
  boolean,
  region  ///< Any solid of the `surfaces` navigator.
};

struct alignas(16) Solid {
  Vec3d half;  ///< A box's half lengths. No point of a region is farther than x from its origin.
  SolidKind kind;
  std::uint32_t index;  ///< For the other kinds, in their own list.
};

/// The half space dot(normal, point) <= offset.
struct alignas(16) Plane {
  Vec3d normal;
  double offset;
};

struct Range {
  std::uint32_t first;
  std::uint32_t count;
};

/// A convex solid. One with fewer faces repeats a plane.
struct Polytope {
  Plane planes[face_count];
  Range more{};  ///< Its other faces, in `SolidsView::planes`.
};

/// A range of azimuth, between two planes through the z axis.
struct Wedge {
  enum class Kind : std::uint32_t { full_turn, convex, reflex };

  Vec3d normals[2];  ///< Outward.
  Kind kind;
};

/// The surface radius = mid + slope z.
struct ConeSurface {
  double mid;
  double slope;
  double cosine;  ///< Of the half angle.
};

struct Cone {
  double half_z;
  ConeSurface outer;
  ConeSurface inner;
  bool hollow;
  Wedge wedge;
};

/// A side of a polygon that runs anticlockwise in (r, z), which for an extrusion stand for (x, y).
struct Edge {
  double r;
  double z;
  double end_z;
  double tangent_r;
  double tangent_z;
  double length;
};

struct Polycone {
  Range edges;  ///< Without those on the axis.
  Wedge wedge;
};

struct Polyhedra {
  Range edges;  ///< Without those on the axis.
  Range sides;  ///< Their directions from the axis.
  Wedge wedge;
};

/// The part of an extrusion between two sections. Its polygon is scaled by `placing.z` and then
/// shifted by `placing.x` and `placing.y`.
struct Storey {
  double z;
  double end_z;
  Vec3d placing;  ///< At `z`.
  Vec3d rate;     ///< Of `placing`, with z.
  double cosine;  ///< Of the angle to z of the edge that leans most.
};

struct Extrusion {
  Range edges;
  Range storeys;
};

struct Sphere {
  double inner;
  double outer;
  /// Of the greatest polar angle and of the least. A sine of 0 stands for no cut.
  math::SinCos<double> cuts[2];
  Wedge wedge;
};

struct Torus {
  double inner;
  double outer;
  double swept;
  Wedge wedge;
};

/// The region f(p) = p . M p + 2 linear . p + constant <= 0, where M is symmetric and has no xy.
struct Quadric {
  Vec3d diagonal;
  double xz;
  double yz;
  Vec3d linear;
  double constant;
  /// Bounds on the eigenvalues of M, over the coordinates on which f depends.
  double least_curvature;
  double most_curvature;
};

/// What up to `face_count` quadrics have in common.
struct QuadricSolid {
  Range surfaces;
  Wedge wedge;
};

struct Triangle {
  Vec3d corners[3];
  Vec3d normal;  ///< Unit. The corners run anticlockwise about it.
};

struct alignas(16) BvhNode {
  Vec3<float> low;
  std::uint32_t link;  ///< `bvh_leaf` plus an item, or the first of two adjacent children.
  Vec3<float> high;
};

/// A primitive within a boolean solid.
struct Operand {
  Solid solid;
  /// Takes a normal from the primitive's frame to the boolean's. Its transpose takes a direction
  /// the other way. Unless `scaled`, it is a rotation.
  Matrix3<double> matrix;
  Vec3d translation;
  double least_scale;  ///< No length shrinks by more on the way to the boolean's frame.
  bool scaled;
};

/// One step of a boolean solid's program, which works on an accumulator and a stack. Subtractions
/// have been pushed down to the primitives as complements, so the operations commute.
struct alignas(16) BooleanStep {
  enum class Kind : std::uint8_t {
    operand,  ///< Combines operand `link` with the accumulator.
    guard,    ///< The next `link` steps may be skipped, far from the box.
    open,     ///< A guard that saves the accumulator.
    close     ///< Combines the accumulator with the saved one.
  };
  enum class Mode : std::uint8_t { assign, unite, intersect };

  Vec3<float> low;  ///< With `high`, a box around the part, or around what its complement lacks.
  std::uint32_t link;
  Vec3<float> high;
  Kind kind;
  Mode mode;
  bool complement;
};

/// The deeper operand is evaluated first, so a stack of n serves 2^(n - 1) primitives.
inline constexpr int boolean_stack_size = 16;
inline constexpr std::uint32_t max_boolean_primitives = 1U << (boolean_stack_size - 1);

struct SolidsView {
  Polytope const* polytopes;
  Cone const* cones;
  Polycone const* polycones;
  Polyhedra const* polyhedra;
  Extrusion const* extrusions;
  Edge const* edges;
  math::SinCos<double> const* sides;
  Storey const* storeys;
  Sphere const* spheres;
  Torus const* tori;
  QuadricSolid const* quadric_solids;
  Quadric const* quadrics;
  BvhNode const* mesh_nodes;  ///< A mesh's index is that of its root here.
  Triangle const* triangles;
  Range const* booleans;
  BooleanStep const* boolean_steps;
  Operand const* operands;
  /// How far past a surface a crossing puts a track: above rounding, and far below any physics.
  double push;
  Repertoire repertoire;
  surfaces::RegionsView regions{};
  Plane const* planes = nullptr;
};

#if SHOWER_ON_DEVICE
inline constexpr bool has_solids_code = device_repertoire<> < Repertoire::plain_regions;
inline constexpr bool has_surfaces_code = !has_solids_code;
#else
inline constexpr bool has_solids_code = true;
inline constexpr bool has_surfaces_code = true;
#endif

HOST_DEVICE bool uses_surfaces(SolidsView const& solids) {
  return has_surfaces_code && (!has_solids_code || solids.repertoire >= Repertoire::plain_regions);
}

HOST_DEVICE Repertoire repertoire_of(SolidsView const& solids) {
  constexpr bool boxes_only = SHOWER_ON_DEVICE && device_repertoire<> == Repertoire::aligned_boxes;
  return boxes_only ? Repertoire::aligned_boxes : solids.repertoire;
}

}  // namespace shower
