#pragma once

#include <cstdint>

#include "core/vec3.hpp"

/// Solids as the `surfaces` navigator stores them: logic over the sides of unbounded surfaces,
/// after ORANGE in Celeritas. Each surface is the zero of a function of position, and belongs to
/// the side on which that is negative.
namespace shower::surfaces {

/// dot(normal, p) - offset, with a unit normal.
struct alignas(16) Flat {
  Vec3d normal;
  double offset;
};

/// radial r + axial h - offset, where h runs along the axis from the origin, r is the distance from
/// the axis, and (radial > 0, axial) is a unit vector: a cylinder, or one nappe of a cone. With an
/// axis of zero it is a sphere.
struct alignas(16) Round {
  Vec3d origin;
  Vec3d axis;
  double radial;
  double axial;
  double offset;
};

/// q . matrix q + 2 linear . q + constant, where q = p - origin and the matrix is symmetric.
struct General {
  Vec3d origin;
  Matrix3<double> matrix;
  Vec3d linear;
  double constant;
  double upward;    ///< No eigenvalue is above this, which is not negative.
  double downward;  ///< Or below minus this.
};

/// One side of a surface: the negative one, unless `flipped`.
struct Face {
  enum class Kind : std::uint8_t { flat, round, general };

  std::uint32_t surface;  ///< In the list of its kind.
  Kind kind;
  bool flipped;
  bool outward;  ///< Where it bounds the whole solid, the function rises on the way out.
};

/// What some faces have in common, less some holes. Each hole is a cell in turn, and follows its
/// owner in the list. That is enough for any logic: a union is all of space less one hole, which is
/// all of space less the parts.
struct Cell {
  Vec3<float> low;  ///< With `high`, a box outside which it takes nothing from its owner.
  Vec3<float> high;
  std::uint32_t first_face;
  std::uint32_t end_face;
  std::uint32_t end;  ///< Of its holes, and theirs.
  bool group;         ///< Not a cell, but a box around some holes of the same owner.
};

/// A cell's last hole takes no place on the stack, and its deepest goes last. So a stack of n
/// serves 2^n faces, however deep the holes lie.
inline constexpr int hole_stack_size = 22;
inline constexpr std::uint32_t max_faces = 4'000'000;
static_assert(max_faces < 1U << hole_stack_size);

struct RegionsView {
  Flat const* flats;
  Round const* rounds;
  General const* generals;
  Face const* faces;
  Cell const* cells;
};

}  // namespace shower::surfaces
