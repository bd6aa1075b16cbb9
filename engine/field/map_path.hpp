#pragma once

#include "field/field_map.hpp"
#include "field/propagate.hpp"
#include "geometry/navigation/touchables.hpp"

/// Moves a track through a field map as a chain of arcs. Each is an exact helix in the mean field
/// along it, and as long as its estimated error allows. In a uniform field that error is zero.
namespace shower {

/// The most by which an arc may stray from the true path, in position and in radians.
inline constexpr double arc_position_tolerance = intersection_tolerance;
inline constexpr double arc_angle_tolerance = 1e-4;
/// An arc this short is taken whatever its error, as where the field jumps at the grid's edge.
inline constexpr double shortest_arc = 1 * units::um;
/// A move ends after this many arcs.
inline constexpr int max_arcs = 64;

/// A length over which a field counts as uniform.
struct Arc {
  Field field;
  double length;
};

/// A map as one charge and momentum see it, in the frame of one touchable.
struct MapPath {
  FieldMapView const& map;
  Pose pose;
  double scale;     ///< Of the map's values.
  double momentum;  ///< Negative for a negative charge.

  [[nodiscard]] HOST_DEVICE Vec3d field_at(Vec3d point) const {
    return scale * pose.axial_vector_in(map.at(pose.point_out(point)));
  }
};

template<class Real = double>
HOST_DEVICE BasicAdvance<Real> follow(BasicField<Real> const& field, Same<Real> momentum,
                                      Vec3<Real> direction, Same<Real> length) {
  if (field.strength == 0) return {length * direction, direction};
  return BasicHelix<Real>(field, momentum).follow(direction, length);
}

/// An arc's error over its tolerance, if the field changes by `change` along it. `bending` is the
/// curvature in one tesla. The angle is at its worst halfway, and the position at the end.
HOST_DEVICE double arc_error(double bending, double change, double length) {
  return bending * change * length *
         math::max(1 / (8 * arc_angle_tolerance), length * (1 / (12 * arc_position_tolerance)));
}

/// The next arc of a ray: `wanted` long, or shorter.
HOST_DEVICE_CALL Arc fit_arc(MapPath const& path, Ray ray, double wanted) {
  Vec3d const point = path.pose.point_out(ray.position);
  double const edge = path.map.signed_distance(point);
  if (edge > 0) {
    double const clear = path.map.clear_ahead(point, path.pose.rotation * ray.direction);
    if (clear >= shortest_arc) return {make_field({0, 0, 0}), math::min(wanted, clear)};
  }
  // Samples at half an arc then pass over no cell.
  double length = math::min(wanted, 2 * path.map.least_spacing);
  double const bending = magnetic_rigidity / math::abs(path.momentum);
  // They could still miss a dip across the grid's edge. So an arc that reaches the edge is short
  // enough for the jump there not to matter.
  double const kick = bending * math::abs(path.scale) * path.map.jump;
  if (length > -edge && kick * length > arc_angle_tolerance) {
    length =
        math::min(length, math::max(math::max(-edge, shortest_arc), arc_angle_tolerance / kick));
  }

  double const most_change = math::abs(path.scale) * path.map.steepest * length;
  if (length <= -edge && arc_error(bending, most_change, length) <= 1) {
    // Most steps of a shower are so short that one sample will do anywhere in the map.
    Vec3d const middle = path.field_at(along(ray.position, 0.5 * length, ray.direction));
    if (bending * norm(middle) * length <= 0.25) return {make_field(middle), length};
  }

  auto const field_after = [&](Vec3d tesla, double distance) {
    Advance const there = follow(make_field(tesla), path.momentum, ray.direction, distance);
    return path.field_at(ray.position + there.displacement);
  };
  Vec3d const start = path.field_at(ray.position);
  // Over a whole turn, three samples could all fall on one side.
  double const radians = bending * norm(start) * length;
  if (radians > 1) length /= radians;
  while (true) {
    Vec3d const middle = field_after(start, 0.5 * length);
    Vec3d const end = field_after(middle, length);
    double const error = arc_error(bending, norm(middle - start) + norm(end - middle), length);
    if (error <= 1 || length <= shortest_arc) {
      // Simpson's rule.
      return {make_field(along(middle, 1.0 / 6, (start - middle) + (end - middle))), length};
    }
    length *= math::max(0.9 / math::sqrt(error), 0.2);
  }
}

/// `clearance` is the safety at the start. Arcs are fitted in double, in the world's frame.
template<class Real = double, class Region = Volume>
HOST_DEVICE BasicMove<Real> propagate(GeometryView const& geometry, Region const& volume,
                                      MapPath const& path, RayIn<Real>& ray, Same<Real> length,
                                      Same<Real> clearance) {
  auto const momentum = static_cast<Real>(path.momentum);
  BasicMove<Real> total{0, {}, false, 0};
  Real longest = length;
  for (int count = 0; count < max_arcs; ++count) {
    Real const left = length - total.length;
    Arc const fitted =
        fit_arc(path, {ray.position, vec3_cast<double>(ray.direction)}, math::min(left, longest));
    auto const field = field_cast<Real>(fitted.field);
    auto const arc = static_cast<Real>(fitted.length);
    if (count > 0 && clearance <= arc) {
      clearance = clearance_at(geometry, volume, ray.position, left);
    }
    BasicMove<Real> move{arc, {}, false, 1};
    if (arc < clearance) {
      auto const end = follow(field, momentum, ray.direction, arc);
      ray = {ray.position + vec3_cast<double>(end.displacement), renormalized(end.direction)};
    } else {
      move = propagate(geometry, volume, field, momentum, ray, arc, clearance);
    }
    clearance -= move.length;
    total = {move.length == left ? length : total.length + move.length, move.boundary, move.hit,
             total.chords + move.chords};
    if (move.hit || move.length < arc || move.length == left) break;
    longest = field.strength == 0 ? length : Real(1.25) * arc;
  }
  return total;
}

}  // namespace shower
