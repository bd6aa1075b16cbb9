#pragma once

#include "geometry/solids/span.hpp"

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
  /// Whether it is farther than gap / rate.
  [[nodiscard]] HOST_DEVICE bool is_beyond(double gap, double rate) const {
    return gap * rate_ < gap_ * rate;
  }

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

/// Calls `visit(plane, face)` for each face. `more` is `SolidsView::planes`.
template<class Visit>
HOST_DEVICE void for_each_face(Polytope const& polytope, Plane const* more, Visit const& visit) {
  for (int face = 0; face < face_count; ++face) visit(polytope.planes[face], face);
#if SHOWER_ON_DEVICE
#pragma unroll 1
#endif
  for (std::uint32_t i = 0; i < polytope.more.count; ++i) {
    visit(more[polytope.more.first + i], face_count + static_cast<int>(i));
  }
}

HOST_DEVICE double signed_distance(Polytope const& polytope, Vec3d point,
                                   Plane const* more = nullptr) {
  double distance = -never;
  for_each_face(polytope, more, [&](Plane const& plane, int /*face*/) {
    distance = math::max(height_above(plane, point), distance);
  });
  return distance;
}

HOST_DEVICE Hit next_hit(Polytope const& polytope, Ray const& ray, bool leaving,
                         Plane const* more = nullptr) {
  auto const plane_of = [&](int face) -> Plane const& {
    return face < face_count ? polytope.planes[face]
                             : more[polytope.more.first + face - face_count];
  };
  if (leaving) {
    NearestFace nearest;
    for_each_face(polytope, more, [&](Plane const& plane, int face) {
      nearest.consider(-height_above(plane, ray.position), dot(plane.normal, ray.direction), face);
    });
    return {nearest.distance(), plane_of(nearest.face()).normal,
            math::min(nearest.face(), face_count - 1)};
  }
  // The latest entry is kept as a fraction too.
  NearestFace exit;
  double height = -1;
  double fall = 0;
  int entry = 0;
  bool misses = false;
  for_each_face(polytope, more, [&](Plane const& plane, int face) {
    double const above = height_above(plane, ray.position);
    double const rate = dot(plane.normal, ray.direction);
    misses |= rate > 0 ? above >= 0 : rate == 0 && above > 0;
    exit.consider(-above, rate, face);
    if (rate < 0 && above * fall > height * -rate) {
      height = above;
      fall = -rate;
      entry = face;
    }
  });
  if (misses || !exit.is_beyond(height, fall)) return {};
  return {math::max(height / fall, 0.0), -plane_of(entry).normal, math::min(entry, face_count - 1)};
}

}  // namespace shower
