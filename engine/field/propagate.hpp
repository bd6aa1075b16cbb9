#pragma once

#include "field/helix.hpp"
#include "geometry/navigator.hpp"

/// Moves a track along a line or a helix, up to the first boundary.
namespace shower {

/// The helix is tested by chords that stray no farther than this, so it may miss what it enters by
/// less. Geant4's default is ten times as much.
inline constexpr double max_sagitta = 25 * units::um;
/// A track meets a surface at most this far from where its helix does.
inline constexpr double intersection_tolerance = 0.5 * units::um;
/// A move ends after this many chords, so that a looping track does not hold up a GPU's other
/// lanes.
inline constexpr int max_chords = 12;
/// Or after this many, while it is closing in on a surface.
inline constexpr int max_closing_chords = 256;

struct Move {
  double length;  ///< Less than was asked, without a hit, if the chords ran out.
  Boundary boundary;
  bool hit;
  int chords;
};

HOST_DEVICE Move propagate(GeometryView const& geometry, Volume const& volume, Ray& ray,
                           double length) {
  Boundary const boundary = next_boundary(geometry, volume, ray, length);
  bool const hit = boundary.distance <= length;
  if (hit) length = boundary.distance;
  ray.position = along(ray.position, length, ray.direction);
  return {length, boundary, hit, 1};
}

/// How far a helix may run within a ball of radius `safety` about its start.
HOST_DEVICE double safe_arc(Helix const& helix, double pitch, double safety) {
  double const diameter2 = math::square(2 * helix.radian_length()) * (1 - pitch * pitch);
  if (safety <= 0 || diameter2 >= safety * safety) return safety;
  // Whole turns fit, so only the drift along the field leads out.
  return math::max(math::sqrt(safety * safety - diameter2) / math::max(math::abs(pitch), 1e-4),
                   safety);
}

/// Given an arc whose chord crosses a surface, a shorter one: up to the surface's tangent plane,
/// or, if the track first moves away from that, up to where it turns back.
HOST_DEVICE double shorten_arc(Helix const& helix, Vec3d direction, double arc, Vec3d normal,
                               double gap, double rise) {
  // The height over the plane is close to the parabola -gap + slope s + bend s^2.
  double const slope = dot(normal, direction);
  double const bend = (rise - slope * arc) / (arc * arc);
  double guess = 0;
  if (slope <= 0) {
    guess = -slope / (2 * bend);
  } else {
    guess = 2 * gap / (slope + math::sqrt(math::max(slope * slope + 4 * bend * gap, 0.0)));
    Advance const there = helix.follow(direction, guess);
    double const rate = dot(normal, there.direction);
    if (rate > 0) guess -= (dot(normal, there.displacement) - gap) / rate;
  }
  constexpr double shortest = intersection_tolerance / 2;
  return guess < arc - shortest ? math::max(guess, shortest) : arc / 2;
}

/// `clearance` is the safety at the start.
HOST_DEVICE Move propagate(GeometryView const& geometry, Volume const& volume, Helix const& helix,
                           Ray& ray, double length, double clearance) {
  double const pitch = helix.pitch(ray.direction);
  double const radian = helix.radian_length();
  double const longest = math::min(math::sqrt(8 * max_sagitta * radian), radian);
  Move move{0, {}, false, 0};
  double arc = 0;  // Set while a hit is being closed in on.
  while (move.chords < (arc == 0 ? max_chords : max_closing_chords)) {
    ++move.chords;
    double const left = length - move.length;
    bool clear = false;
    if (arc == 0) {
      arc = math::min(longest, left);
      if (longest < left) {
        if (move.length > 0) clearance = safety(geometry, volume, ray.position, left);
        double const free_arc = safe_arc(helix, pitch, clearance);
        clear = free_arc > arc;
        if (clear) arc = math::min(free_arc, left);
      }
    }
    Advance const end = helix.follow(ray.direction, arc);
    double const chord = norm(end.displacement);
    if (!clear && chord > 0) {
      Ray const secant{ray.position, (1 / chord) * end.displacement};
      move.boundary = next_boundary(geometry, volume, secant, chord + intersection_tolerance);
      double const distance = move.boundary.distance;
      if (distance < chord - intersection_tolerance) {
        Vec3d const normal = move.boundary.normal;
        arc = shorten_arc(helix, ray.direction, arc, normal,
                          distance * dot(normal, secant.direction), dot(normal, end.displacement));
        continue;
      }
      // A surface just past the end counts only if the step would have reached it.
      double const path = math::max(arc + distance - chord, 0.0);
      if (distance <= chord + intersection_tolerance && path <= left) {
        ray = {along(ray.position, distance, secant.direction), end.direction};
        move.length += path;
        move.hit = true;
        break;
      }
    }
    ray = {ray.position + end.displacement, end.direction};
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
HOST_DEVICE Move propagate(GeometryView const& geometry, Volume const& volume, Field const& field,
                           double momentum, Ray& ray, double length, double clearance) {
  if (field.strength == 0) return propagate(geometry, volume, ray, length);
  return propagate(geometry, volume, Helix(field, momentum), ray, length, clearance);
}

}  // namespace shower
