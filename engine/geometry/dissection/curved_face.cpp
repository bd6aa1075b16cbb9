#include "geometry/dissection/curved_face.hpp"

#include "geometry/solids/quadric.hpp"
#include "geometry/solids/torus.hpp"

// A face is where a function is 0. About a point it is linear, but for a remainder that lies
// between a concave and a convex bound. Their extremes in a piece are therefore at its corners.
namespace shower::dissection {
namespace {

struct Expansion {
  Vec3d point;
  double value;
  Vec3d gradient;
};

struct Remainder {
  double least;
  double most;
  Vec3d growth;  ///< The direction in which the bounds widen.
};

Vec3d direction_of(Vec3d vector) { return dot(vector, vector) > 0 ? unit(vector) : Vec3d{1, 0, 0}; }

Vec3d off_axis(Vec3d point) { return {point.x, point.y, 0}; }

/// Of a vector's length, expanded about the unit vector `usual`.
Remainder length_remainder(Vec3d vector, Vec3d usual) {
  double const length = norm(vector);
  return {0, math::max(length - dot(vector, usual), 0.0), vector - length * usual};
}

Expansion expand(Ball const& ball, Vec3d point) {
  return {point, norm(point) - ball.radius, direction_of(point)};
}

Remainder remainder(Ball const& /*ball*/, Expansion const& about, Vec3d point) {
  return length_remainder(point, about.gradient);
}

double girth(Ball const& ball, Expansion const& /*about*/, Vec3d /*point*/) { return ball.radius; }

Expansion expand(ConeSurface const& cone, Vec3d point) {
  return {point, axial_distance(point) - radius_at(cone, point.z),
          direction_of(off_axis(point)) + Vec3d{0, 0, -cone.slope}};
}

Remainder remainder(ConeSurface const& /*cone*/, Expansion const& about, Vec3d point) {
  return length_remainder(off_axis(point), off_axis(about.gradient));
}

double girth(ConeSurface const& cone, Expansion const& /*about*/, Vec3d point) {
  return math::abs(radius_at(cone, point.z));
}

/// From the ring's core: outwards in x, and along its axis in z.
Vec3d in_section(Ring const& ring, Vec3d outwards, Vec3d point) {
  return {dot(outwards, point) - ring.swept, 0, point.z};
}

Expansion expand(Ring const& ring, Vec3d point) {
  Vec3d const outwards = direction_of(off_axis(point));
  Vec3d const normal = direction_of(in_section(ring, outwards, point));
  return {point, core_distance(ring.swept, point) - ring.radius,
          normal.x * outwards + Vec3d{0, 0, normal.z}};
}

Remainder remainder(Ring const& ring, Expansion const& about, Vec3d point) {
  Vec3d const outwards = direction_of(off_axis(about.point));
  Remainder const turn = length_remainder(off_axis(point), outwards);
  Remainder const tube = length_remainder(in_section(ring, outwards, point),
                                          direction_of(in_section(ring, outwards, about.point)));
  return {-turn.most, turn.most + tube.most,
          2 * turn.most > tube.most ? turn.growth
                                    : tube.growth.x * outwards + Vec3d{0, 0, tube.growth.z}};
}

double girth(Ring const& ring, Expansion const& /*about*/, Vec3d /*point*/) { return ring.radius; }

/// About a point of the surface, by Newton's method: the function itself is no distance.
Expansion expand(Quadric const& quadric, Vec3d point) {
  constexpr int most_steps = 24;
  for (int step = 0;; ++step) {
    Expansion const here{point, value_at(quadric, point), 2.0 * half_gradient(quadric, point)};
    double const square = dot(here.gradient, here.gradient);
    double const curvature = math::max(quadric.most_curvature, -quadric.least_curvature);
    if (square == 0) {
      if (step == most_steps) return here;
      point = along(point, 1e-6, Vec3d{0.6, 0.48, 0.64});
    } else if (step == most_steps || math::abs(here.value) * curvature < 1e-6 * square) {
      return here;
    } else {
      point = along(point, -here.value / square, here.gradient);
    }
  }
}

Remainder remainder(Quadric const& quadric, Expansion const& about, Vec3d point) {
  Vec3d const way = point - about.point;
  Vec3d const mixed =
      abs(Vec3d{quadric.xz, quadric.yz, math::abs(quadric.xz) + math::abs(quadric.yz)});
  auto const weighted = [&](Vec3d factors) {
    return scaling(0.5 * (factors + abs(factors))) * way;
  };
  Vec3d const up = weighted(mixed + quadric.diagonal);
  Vec3d const down = weighted(mixed - quadric.diagonal);
  return {-dot(down, way), dot(up, way), up + down};
}

double girth(Quadric const& quadric, Expansion const& about, Vec3d /*point*/) {
  return dot(about.gradient, about.gradient) /
         (2 * math::max(quadric.most_curvature, -quadric.least_curvature));
}

template<class Shape>
Survey survey_of(Shape const& shape, Frame const& frame, Piece const& piece) {
  Expansion const about = expand(shape, frame(piece.middle()));
  Survey found;
  Interval values;
  for (Piece::Corner const& corner : piece.corners()) {
    Vec3d const point = frame(corner.point);
    double const linear = about.value + dot(about.gradient, point - about.point);
    auto const [least, most, growth] = remainder(shape, about, point);
    values.include(linear + least);
    values.include(linear + most);
    found.reach = math::max(found.reach, linear);
    found.rise = math::max(found.rise, -least);
    found.girth = math::max(found.girth, girth(shape, about, point));
    if (most - least <= found.bend) continue;
    found.bend = most - least;
    found.across = growth;
  }
  found.tangent = frame.plane_out(about.gradient, dot(about.gradient, about.point) - about.value);
  found.across = direction_of(frame.matrix.transposed_times(found.across));
  double const to_length = 1 / norm(frame.matrix.transposed_times(about.gradient));
  found.heights = {to_length * values.low, to_length * values.high};
  for (double* const length : {&found.reach, &found.bend, &found.rise, &found.girth})
    *length *= to_length;
  return found;
}

}  // namespace

Survey survey(CurvedFace const& face, Piece const& piece) {
  return std::visit([&](auto const& shape) { return survey_of(shape, face.frame, piece); },
                    face.shape);
}

}  // namespace shower::dissection
