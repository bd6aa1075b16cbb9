#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/solids/solids.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower::dissection {

/// Takes points of the frame that is dissected into another, which may be stretched or mirrored.
struct Frame {
  Matrix3<double> matrix;
  Vec3d shift{0, 0, 0};

  [[nodiscard]] Vec3d operator()(Vec3d point) const { return matrix * point + shift; }
  [[nodiscard]] Bounds operator()(Bounds const& box) const {
    return box.transformed({matrix, shift});
  }

  /// On into something that is scaled, and then placed in this frame.
  [[nodiscard]] Frame into(model::Transform const& placing, Vec3d scale = {1, 1, 1}) const {
    Matrix3<double> const back =
        scaling({1 / scale.x, 1 / scale.y, 1 / scale.z}) * placing.rotation.transposed();
    return {back * matrix, back * (shift - placing.translation)};
  }

  /// The half space dot(normal, local point) <= offset. The normal may have any length but 0.
  [[nodiscard]] Plane plane_out(Vec3d normal, double offset) const {
    Vec3d const outer = matrix.transposed_times(normal);
    double const shrink = 1 / norm(outer);
    return {shrink * outer, shrink * (offset - dot(normal, shift))};
  }
};

inline Plane flipped(Plane const& plane) { return {-plane.normal, -plane.offset}; }

struct Interval {
  double low = never;
  double high = -never;

  void include(double value) {
    low = math::min(low, value);
    high = math::max(high, value);
  }
};

/// A convex body with flat faces. Three edges meet in each corner, and corners may coincide, so
/// that a cut needs no special cases (Powell and Abel, J. Comput. Phys. 297 (2015) 340).
class Piece {
 public:
  struct Corner {
    Vec3d point;
    /// An edge that leaves corner c is numbered 3 c, or 1 or 2 more. These are the ways back.
    std::array<std::uint32_t, 3> returns;
  };

  explicit Piece(Bounds const& box);

  /// What lies below a plane. Corners up to `tolerance` above it count as on it.
  [[nodiscard]] Piece below(Plane const& plane, double tolerance) const;
  [[nodiscard]] Piece in(Frame const& frame) const;

  [[nodiscard]] std::vector<Corner> const& corners() const { return corners_; }
  [[nodiscard]] Interval heights_above(Plane const& plane) const;
  [[nodiscard]] Bounds bounds() const;
  /// The mean of the corners.
  [[nodiscard]] Vec3d middle() const;
  [[nodiscard]] double volume() const;

 private:
  Piece() = default;

  [[nodiscard]] std::uint32_t next_on_face(std::uint32_t edge) const;
  void join(std::uint32_t edge, std::uint32_t back);

  std::vector<Corner> corners_;
};

}  // namespace shower::dissection
