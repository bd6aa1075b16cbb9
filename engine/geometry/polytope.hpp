#pragma once

#include "geometry/span.hpp"

/// Boxes, and other convex solids with flat faces.
namespace shower {

/// Finds the least gap / rate over the faces that a ray approaches, with one division in all.
class NearestFace {
 public:
  HOST_DEVICE void consider(double gap, double rate, int face) {
    if (rate > 0 && gap * rate_ < gap_ * rate) {
      gap_ = gap;
      rate_ = rate;
      face_ = face;
    }
  }
  [[nodiscard]] HOST_DEVICE double distance() const { return math::max(gap_ / rate_, 0.0); }
  [[nodiscard]] HOST_DEVICE int face() const { return face_; }

 private:
  double gap_ = 1;
  double rate_ = 0;
  int face_ = 0;
};

HOST_DEVICE double box_signed_distance(Vec3d half, Vec3d point) {
  return max_component(abs(point) - half);
}

/// Crossing a box's face on `axis`, whichever way, goes along that axis as the ray does.
HOST_DEVICE Hit box_hit(double distance, int axis, Vec3d direction) {
  bool const backwards = direction[axis] < 0;
  double const sign = backwards ? -1 : 1;
  return {distance,
          {axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0},
          2 * axis + (backwards ? 0 : 1)};
}

HOST_DEVICE Hit box_exit(Vec3d half, Ray const& ray) {
  NearestFace nearest;
  for (int axis = 0; axis < 3; ++axis) {
    double const rate = ray.direction[axis];
    double const advance = rate < 0 ? -ray.position[axis] : ray.position[axis];
    nearest.consider(half[axis] - advance, math::abs(rate), axis);
  }
  return box_hit(nearest.distance(), nearest.face(), ray.direction);
}

HOST_DEVICE Hit box_entry(Vec3d half, Ray const& ray) {
  Span span;
  for (int axis = 0; axis < 3; ++axis) {
    double const inverse = 1 / ray.direction[axis];
    double const far_side = math::copysign(half[axis], inverse);
    span.start_at((-far_side - ray.position[axis]) * inverse, axis);
    span.end_at((far_side - ray.position[axis]) * inverse, axis);
  }
  if (span.empty() || span.exit <= 0) return {};
  return box_hit(math::max(span.enter, 0.0), span.enter_face, ray.direction);
}

HOST_DEVICE double height_above(Plane const& plane, Vec3d point) {
  return dot(plane.normal, point) - plane.offset;
}

HOST_DEVICE double signed_distance(Polytope const& polytope, Vec3d point) {
  double distance = -never;
  for (Plane const& plane : polytope.planes) {
    distance = math::max(height_above(plane, point), distance);
  }
  return distance;
}

HOST_DEVICE Hit next_hit(Polytope const& polytope, Ray const& ray, bool leaving) {
  if (leaving) {
    NearestFace nearest;
    for (int face = 0; face < face_count; ++face) {
      Plane const& plane = polytope.planes[face];
      nearest.consider(-height_above(plane, ray.position), dot(plane.normal, ray.direction), face);
    }
    return {nearest.distance(), polytope.planes[nearest.face()].normal, nearest.face()};
  }
  Span span;
  for (int face = 0; face < face_count && !span.empty() && span.exit > 0; ++face) {
    Plane const& plane = polytope.planes[face];
    span.clip(height_above(plane, ray.position), dot(plane.normal, ray.direction), face);
  }
  if (span.empty() || span.exit <= 0) return {};
  return {math::max(span.enter, 0.0), -polytope.planes[span.enter_face].normal, span.enter_face};
}

}  // namespace shower
