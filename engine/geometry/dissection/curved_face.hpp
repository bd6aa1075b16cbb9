#pragma once

#include <variant>

#include "geometry/dissection/piece.hpp"

namespace shower::dissection {

struct Ball {
  double radius;
};

/// A torus with no bore.
struct Ring {
  double swept;
  double radius;
};

/// An unbounded surface. What it encloses counts as below it.
struct CurvedFace {
  std::variant<Ball, ConeSurface, Ring, Quadric> shape;
  Frame frame;
};

/// How a curved face lies in a piece. Lengths are heights above the tangent plane.
struct Survey {
  Plane tangent{};
  Interval heights;  ///< Of the piece, above the face itself: bounds.
  double reach = 0;  ///< Of the piece, above the plane.
  double bend = 0;   ///< The most that the face strays from the plane.
  double rise = 0;   ///< The most that it may lie above the plane.
  double girth = 0;  ///< About the greatest depth of what it encloses.
  Vec3d across{};    ///< The direction in which it bends most.
};

Survey survey(CurvedFace const& face, Piece const& piece);

}  // namespace shower::dissection
