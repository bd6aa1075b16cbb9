#pragma once

#include "field/helix.hpp"
#include "geometry/navigation/single_location.hpp"

/// Moves a track along a line or a helix, up to the first boundary. A `Region` is a `Volume` or a
/// `VoxelVolume`.
namespace shower {

/// A track meets a surface at most this far from where its helix does.
inline constexpr double intersection_tolerance = 0.5 * units::um;
/// A move ends after this many chords, so that a looping track does not hold up a GPU's other
/// lanes.
inline constexpr int max_chords = 4;
/// Or after this many, while it is closing in on a surface.
inline constexpr int max_closing_chords = 256;

template<class Real>
struct BasicMove {
  Real length;  ///< Less than was asked, without a hit, if the chords ran out.
  Boundary boundary;
  bool hit;
  int chords;
};
using Move = BasicMove<double>;

template<class Real = double, class Region = Volume>
HOST_DEVICE BasicMove<Real> propagate(GeometryView const& geometry, Region const& volume,
                                      RayIn<Real>& ray, Same<Real> length) {
  Ray const line = exact_ray(geometry, ray.position, ray.direction);
  double reach = length;
  Boundary const boundary = next_boundary(geometry, volume, line, reach);
  bool const hit = boundary.distance <= reach;
  if (hit) reach = boundary.distance;
  ray.position = along(line.position, reach, line.direction);
  return {static_cast<Real>(reach), boundary, hit, 1};
}

/// `safety`, rounded.
template<class Real, class Region = Volume>
HOST_DEVICE Real clearance_at(GeometryView const& geometry, Region const& volume, Vec3d point,
                              Real enough) {
  return static_cast<Real>(safety(geometry, volume, point, enough));
}

/// How far a helix may run within a ball of radius `safety` about its start.
template<class Real = double>
HOST_DEVICE Real safe_arc(BasicHelix<Real> const& helix, Same<Real> pitch, Same<Real> safety) {
  Real const diameter2 = math::square(2 * helix.radian_length()) * (1 - pitch * pitch);
  if (safety <= 0 || diameter2 >= safety * safety) return safety;
  // Whole turns fit, so only the drift along the field leads out.
  return math::max(
      math::sqrt(safety * safety - diameter2) / math::max(math::abs(pitch), Real(1e-4)), safety);
}

/// Given an arc whose chord crosses a surface, a shorter one: up to the surface's tangent plane,
/// or, if the track first moves away from that, up to where it turns back.
template<class Real = double>
HOST_DEVICE Real shorten_arc(BasicHelix<Real> const& helix, Vec3<Real> direction, Same<Real> arc,
                             Vec3<Real> normal, Same<Real> gap, Same<Real> rise) {
  // The height over the plane is close to the parabola -gap + slope s + bend s^2.
  Real const slope = dot(normal, direction);
  Real const bend = math::divide(rise - slope * arc, arc * arc);
  Real guess = 0;
  if (slope <= 0) {
    guess = -slope / (2 * bend);
  } else {
    guess = math::divide(2 * gap,
                         slope + math::root(math::max(slope * slope + 4 * bend * gap, Real(0))));
    auto const there = helix.follow(direction, guess);
    Real const rate = dot(normal, there.direction);
    if (rate > 0) guess -= (dot(normal, there.displacement) - gap) / rate;
  }
  constexpr auto shortest = Real(intersection_tolerance / 2);
  return guess < arc - shortest ? math::max(guess, shortest) : arc / 2;
}

/// `clearance` is the safety at the start.
template<class Real = double, class Region = Volume>
HOST_DEVICE BasicMove<Real> propagate(GeometryView const& geometry, Region const& volume,
                                      BasicHelix<Real> const& helix, RayIn<Real>& ray,
                                      Same<Real> length, Same<Real> clearance) {
  Real const pitch = helix.pitch(ray.direction);
  Real const radian = helix.radian_length();
  int const halvings = static_cast<Volume const&>(volume).chord_halvings;
  Real const sagitta = Real(max_sagitta) * math::bit_cast<float>((127 - 2 * halvings) << 23);
  Real const longest = math::min(math::root(8 * sagitta * radian), radian);
  BasicMove<Real> move{0, {}, false, 0};
  Real arc = 0;  // Set while a hit is being closed in on.
  while (move.chords < (arc == 0 ? max_chords : max_closing_chords)) {
    ++move.chords;
    Real const left = length - move.length;
    bool clear = false;
    if (arc == 0) {
      arc = math::min(longest, left);
      if (longest < left) {
        if (move.length > 0) clearance = clearance_at(geometry, volume, ray.position, left);
        Real const free_arc = safe_arc(helix, pitch, clearance);
        clear = free_arc > arc;
        if (clear) arc = math::min(free_arc, left);
      }
    }
    auto const end = helix.follow(ray.direction, arc);
    Real const chord = math::root(dot(end.displacement, end.displacement));
    if (!clear && chord > 0) {
      Vec3<Real> const heading = math::divide(1, chord) * end.displacement;
      Ray const secant = exact_ray(geometry, ray.position, heading);
      move.boundary = next_boundary(geometry, volume, secant, chord + Real(intersection_tolerance));
      auto const distance = static_cast<Real>(move.boundary.distance);
      if (distance < chord - Real(intersection_tolerance)) {
        auto const normal = vec3_cast<Real>(move.boundary.normal);
        arc = shorten_arc(helix, ray.direction, arc, normal, distance * dot(normal, heading),
                          dot(normal, end.displacement));
        continue;
      }
      // A surface just past the end counts only if the step would have reached it.
      Real const path = math::max(arc + distance - chord, Real(0));
      if (distance <= chord + Real(intersection_tolerance) && path <= left) {
        ray = {along(ray.position, move.boundary.distance, secant.direction), end.direction};
        move.length += path;
        move.hit = true;
        break;
      }
    }
    ray = {ray.position + vec3_cast<double>(end.displacement), end.direction};
    if (arc == left) {
      move.length = length;
      break;
    }
    move.length += arc;
    arc = 0;
  }
  ray.direction = renormalized(ray.direction);
  return move;
}

/// In a field that may be zero. `momentum` is negative for a negative charge.
template<class Real = double, class Region = Volume>
HOST_DEVICE BasicMove<Real> propagate(GeometryView const& geometry, Region const& volume,
                                      BasicField<Real> const& field, Same<Real> momentum,
                                      RayIn<Real>& ray, Same<Real> length, Same<Real> clearance) {
  if (field.strength == 0) return propagate<Real>(geometry, volume, ray, length);
  return propagate(geometry, volume, BasicHelix<Real>(field, momentum), ray, length, clearance);
}

}  // namespace shower
