#pragma once

#include "geometry/solids/cone.hpp"

namespace shower {

/// The part of a line that lies in a solid: one span, less up to `MostHoles` others.
template<int MostHoles>
class PiercedSpan {
 public:
  Span body;

  [[nodiscard]] HOST_DEVICE bool is_missed() const { return body.empty() || body.exit <= 0; }

  HOST_DEVICE void remove(Span const& hole) {
    // A hole lies ahead if its middle does: either end may be off by rounding.
    if (!hole.empty() && hole.enter + hole.exit > 0)
      first_hole_.end_at(hole.enter, hole.enter_face);
    if (!hole.empty() && hole.exit > 0) holes_[count_++] = {hole.enter, hole.exit, hole.exit_face};
  }

  /// Keeps the part where a t^2 + 2 b t + c <= 0, given b^2 - a c in a form that does not cancel.
  HOST_DEVICE void keep_quadratic(double a, double b, double c, double discriminant, int face) {
    if (a == 0) return body.clip(c, 2 * b, face);
    if (discriminant <= 0) {
      if (a > 0) body.end_at(-never, face);
      return;
    }
    double const q = -(b + math::copysign(math::sqrt(discriminant), b));
    Span const between{math::min(q / a, c / q), math::max(q / a, c / q), face, face};
    if (a < 0) return remove(between);
    keep(between);
  }

  HOST_DEVICE void keep(Span const& span) {
    body.start_at(span.enter, span.enter_face);
    body.end_at(span.exit, span.exit_face);
  }

  /// Its faces are `face` and the next.
  HOST_DEVICE void keep_wedge(Wedge const& wedge, Ray const& ray, int face) {
    if (wedge.kind == Wedge::Kind::full_turn) return;
    bool const convex = wedge.kind == Wedge::Kind::convex;
    Span span{-never, never, cone_face::wedge, cone_face::wedge};
    clip_to_wedge(span, wedge, ray, convex ? 1 : -1);
    span.enter_face += face - cone_face::wedge;
    span.exit_face += face - cone_face::wedge;
    convex ? keep(span) : remove(span);
  }

  /// Where the line next leaves the solid, or next enters it.
  [[nodiscard]] HOST_DEVICE Crossing next(bool leaving) const {
    Span rest = body;
    if (leaving) {
      rest.end_at(first_hole_.exit, first_hole_.exit_face);
      return {math::max(rest.exit, 0.0), rest.exit_face};
    }
    rest.enter = math::max(rest.enter, 0.0);
    for (int i = 0; i < count_;) {
      bool const in_hole = holes_[i].enter <= rest.enter && rest.enter < holes_[i].exit;
      if (in_hole) rest.start_at(holes_[i].exit, holes_[i].exit_face);
      i = in_hole ? 0 : i + 1;
    }
    return rest.empty() ? Crossing{} : Crossing{rest.enter, rest.enter_face};
  }

 private:
  struct Hole {
    double enter;
    double exit;
    int exit_face;
  };

  Span first_hole_;  ///< Ends where the nearest hole ahead begins.
  Hole holes_[MostHoles];
  int count_ = 0;
};

/// The hit at a crossing whose outward normal is along `gradient`, which is 0 at an apex.
HOST_DEVICE Hit hit_along(Vec3d gradient, Crossing crossing, Ray const& ray, bool leaving) {
  double const length = norm(gradient);
  Vec3d const normal = length > 0 ? ((leaving ? 1 : -1) / length) * gradient : ray.direction;
  return {crossing.distance, normal, crossing.face % face_count};
}

}  // namespace shower
