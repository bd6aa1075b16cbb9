#pragma once

#include <cstdint>

#include "core/vec3.hpp"

/// Solids as the navigator stores them. Each kind answers two questions:
/// - `signed_distance`: negative inside, and never larger in size than the distance to the surface;
/// - `next_hit`: where a ray next leaves the solid, or next enters it.
/// A hit may be false near an edge, since the navigator locates the track again after each one. It
/// is never missed.
namespace shower {

inline constexpr std::uint32_t no_index = 0xffffffff;
inline constexpr double never = math::infinity<double>;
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

enum class SolidKind : std::uint32_t { box, polytope, cone, polycone, boolean };

struct alignas(16) Solid {
  Vec3d half;  ///< A box's half lengths.
  SolidKind kind;
  std::uint32_t index;  ///< For the other kinds, in their own list.
};

/// The half space dot(normal, point) <= offset.
struct alignas(16) Plane {
  Vec3d normal;
  double offset;
};

/// A convex solid. One with fewer faces repeats a plane.
struct Polytope {
  Plane planes[face_count];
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

/// A side of a polygon that runs anticlockwise in (r, z).
struct Edge {
  double r;
  double z;
  double end_z;
  double tangent_r;
  double tangent_z;
  double length;
};

struct Range {
  std::uint32_t first;
  std::uint32_t count;
};

struct Polycone {
  Range edges;  ///< Without those on the axis.
  Wedge wedge;
};

/// One step of a boolean solid's postfix program. Subtractions have been pushed down to the
/// primitives as complements, so the operations commute.
struct BooleanStep {
  enum class Kind : std::uint32_t { primitive, complement, unite, intersect };

  Solid solid;
  Matrix3<double> rotation;  ///< With `translation`, from the primitive's frame to the boolean's.
  Vec3d translation;
  Kind kind;
};

/// The deeper operand is evaluated first, so a stack of n serves 2^(n - 1) primitives.
inline constexpr int boolean_stack_size = 16;
inline constexpr std::uint32_t max_boolean_primitives = 1U << (boolean_stack_size - 1);

/// What a geometry is made of. A GPU has kernels for each, with no code for the rest.
enum class Repertoire : std::uint32_t {
  aligned_boxes,  ///< Boxes, none of them rotated.
  simple_solids,  ///< Boxes, polytopes and cones.
  all_solids
};

struct SolidsView {
  Polytope const* polytopes;
  Cone const* cones;
  Polycone const* polycones;
  Edge const* edges;
  Range const* booleans;
  BooleanStep const* boolean_steps;
  /// How far past a surface a crossing puts a track: above rounding, and far below any physics.
  double push;
  Repertoire repertoire;
};

}  // namespace shower
