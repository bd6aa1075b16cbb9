#pragma once

#include "geometry/model.hpp"

namespace shower {

inline Matrix3<double> scaling(Vec3d factors) {
  return {{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}};
}

/// An axis-aligned box, empty at first.
struct Bounds {
  Vec3d low{math::infinity<double>, math::infinity<double>, math::infinity<double>};
  Vec3d high = -low;

  void include(Bounds const& other) {
    low = lowest(low, other.low);
    high = highest(high, other.high);
  }
  void include(Vec3d point) { include({point, point}); }

  /// The common part. Where there is none it is a flat box, so that it can still be transformed.
  [[nodiscard]] Bounds intersection(Bounds const& other) const {
    Vec3d const corner = highest(low, other.low);
    return {corner, highest(corner, lowest(high, other.high))};
  }

  [[nodiscard]] Vec3d centre() const { return 0.5 * (low + high); }
  [[nodiscard]] Vec3d size() const { return high - low; }
  /// The largest coordinate.
  [[nodiscard]] double reach() const { return max_component(highest(abs(low), abs(high))); }

  [[nodiscard]] Bounds transformed(model::Transform const& transform) const {
    auto const& [rotation, translation] = transform;
    Vec3d const middle = rotation * centre() + translation;
    Vec3d const half =
        Matrix3<double>{abs(rotation.x), abs(rotation.y), abs(rotation.z)} * (0.5 * size());
    return {middle - half, middle + half};
  }

 private:
  static Vec3d lowest(Vec3d a, Vec3d b) {
    return {math::min(a.x, b.x), math::min(a.y, b.y), math::min(a.z, b.z)};
  }
  static Vec3d highest(Vec3d a, Vec3d b) { return -lowest(-a, -b); }
};

}  // namespace shower
