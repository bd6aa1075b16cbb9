#pragma once

#include <optional>
#include <vector>

#include "geometry/model.hpp"
#include "geometry/solids/solids.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower {

/// A bounded solid that is the common part of half spaces. Detectors often cut such a shape from a
/// box with other boxes, and its planes are far quicker to ask than a boolean.
class ConvexBody {
 public:
  /// More faces than this are left to the solid's own kind.
  static constexpr std::size_t most_planes = 18;

  /// None unless the solid is convex.
  static std::optional<ConvexBody> of(model::Polyhedra const& polyhedra);
  static std::optional<ConvexBody> of(model::Extrusion const& extrusion);

  /// None unless the result is convex, and neither flat nor empty.
  static std::optional<ConvexBody> of(model::Operation operation, ConvexBody const& first,
                                      ConvexBody const& second);

  /// In the frame of the boolean that has `operand`, whose own `planes` are given.
  static std::optional<ConvexBody> placed(std::vector<Plane> planes, model::Operand const& operand);

  /// The widest face first.
  [[nodiscard]] std::vector<Plane> const& planes() const { return planes_; }
  [[nodiscard]] Bounds const& bounds() const { return bounds_; }

 private:
  /// Drops the planes that bound nothing.
  explicit ConvexBody(std::vector<Plane> const& planes);

  static std::optional<ConvexBody> if_solid(std::vector<Plane> const& planes);
  /// Whether its own planes keep it below all of these. Rounding may have dropped a true face.
  [[nodiscard]] bool can_do_without(std::vector<Plane> const& planes) const;
  [[nodiscard]] bool lies_below(Plane const& plane, double tolerance) const;

  std::vector<Plane> planes_;
  std::vector<Vec3d> corners_;
  Bounds bounds_;
  double tolerance_ = 0;  ///< Covers the rounding of the corners.
};

}  // namespace shower
