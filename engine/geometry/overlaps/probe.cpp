#include "geometry/overlaps/probe.hpp"

#include <algorithm>

#include "geometry/solids/solid_queries.hpp"

namespace shower {

OverlapProbe::OverlapProbe(SolidsView const& solids, double tolerance, std::uint64_t seed)
    : solids_(solids), margin_(std::max(tolerance / 16, 4 * solids.push)), seed_(seed) {}

Uniform4<double> OverlapProbe::draw() {
  Rng rng(seed_, 0, stream_);
  return uniform4<double>(rng);
}

Vec3d OverlapProbe::random_direction() {
  auto const u = draw();
  double const z = 2 * u.a - 1;
  double const r = math::sqrt(1 - z * z);
  auto const [sine, cosine] = math::sincos_turns(u.b);
  return {r * cosine, r * sine, z};
}

OverlapProbe::Chord OverlapProbe::random_chord(Bounds const& region) {
  auto const u = draw();
  Vec3d const size = region.size();
  Vec3d const point{(u.a - 0.5) * size.x, (u.b - 0.5) * size.y, (u.c - 0.5) * size.z};
  Vec3d const direction = random_direction();
  double const behind = box_exit(0.5 * size, {point, -direction}).distance;
  double const ahead = box_exit(0.5 * size, {point, direction}).distance;
  return {{along(region.centre() + point, -behind, direction), direction}, behind + ahead};
}

/// Moves a ray from inside a solid to just short of its surface.
Hit OverlapProbe::slide(Solid const& solid, Ray& ray) {
  ++questions_;
  Hit const hit = next_hit(solids_, solid, ray, true);
  double const approach = dot(hit.normal, ray.direction);
  if (hit.distance < never && hit.distance * approach > 2 * margin_) {
    ray.position = along(ray.position, hit.distance - 2 * margin_ / approach, ray.direction);
  }
  return hit;
}

// Each walk goes to a face, along it to an edge, and along that both ways.
std::vector<Vec3d> OverlapProbe::find_corners(Solid const& solid, Bounds const& bounds) {
  constexpr int walks = 48;
  constexpr double least_sine = 1e-9;
  std::vector<Vec3d> corners;
  auto const keep = [&](Vec3d point) {
    auto const is_same = [&](Vec3d known) {
      return max_component(abs(known - point)) < 8 * margin_;
    };
    if (std::ranges::none_of(corners, is_same)) corners.push_back(point);
  };
  for (int walk = 0; walk < walks; ++walk) {
    auto [ray, length] = random_chord(bounds);
    ray.position = along(ray.position, -length, ray.direction);
    double const entry = next_hit(solids_, solid, ray, false).distance;
    questions_ += 2;
    if (entry == never) continue;
    ray.position = along(ray.position, entry + 4 * margin_, ray.direction);
    if (is_outside(solids_, solid, ray.position)) continue;

    Vec3d const face = slide(solid, ray).normal;
    Vec3d const tangent = cross(face, random_direction());
    if (norm(tangent) < least_sine) continue;
    ray.direction = unit(tangent);
    Vec3d const edge = cross(face, slide(solid, ray).normal);
    if (norm(edge) < least_sine) continue;
    for (double const sense : {-1.0, 1.0}) {
      Ray end{ray.position, sense * unit(edge)};
      slide(solid, end);
      keep(end.position);
    }
  }
  return corners;
}

bool OverlapProbe::try_point(Trespass const& trespass, Vec3d point, Witness& best) {
  ++questions_;
  double const beyond =
      signed_distance(solids_, trespass.other, transformed(trespass.to_other, point));
  double const intrusion = trespass.outside ? beyond : -beyond;
  if (intrusion <= margin_) return false;
  double const own = -signed_distance(solids_, trespass.solid, point);
  if (own <= margin_ || own + intrusion <= best.depth) return false;
  best = {own + intrusion, point};
  return true;
}

/// Tries the middle of each stretch that is in the solid and in the forbidden place.
void OverlapProbe::try_chord(Trespass const& trespass, Chord chord, Witness& best) {
  constexpr int most_stretches = 64;
  auto& [ray, left] = chord;
  Vec3d const other_direction = trespass.to_other.rotation * ray.direction;
  for (int stretch = 0; stretch < most_stretches && left > 0; ++stretch) {
    bool const in_solid = !is_outside(solids_, trespass.solid, ray.position);
    double advance = next_hit(solids_, trespass.solid, ray, in_solid, left).distance;
    questions_ += in_solid ? 4 : 2;
    if (in_solid) {
      Ray const other{transformed(trespass.to_other, ray.position), other_direction};
      bool const in_other_solid = !is_outside(solids_, trespass.other, other.position);
      double const change = next_hit(solids_, trespass.other, other, in_other_solid, left).distance;
      if (in_other_solid == trespass.outside) {
        advance = change;
      } else {
        advance = std::min({advance, change, left});
        try_point(trespass, along(ray.position, advance / 2, ray.direction), best);
      }
    }
    left -= advance + margin_;
    if (left > 0) ray.position = along(ray.position, advance + margin_, ray.direction);
  }
}

/// Climbs by random steps of all sizes from the witness's depth up to `size`.
void OverlapProbe::deepen(Trespass const& trespass, double size, Witness& best) {
  constexpr int steps = 400;
  double step = size;
  for (int i = 0; i < steps; ++i) {
    if (try_point(trespass, along(best.point, step, random_direction()), best)) continue;
    step = step < best.depth / 256 ? size : step / 2;
  }
}

Witness OverlapProbe::search(Trespass const& trespass, std::span<Vec3d const> corners,
                             Bounds const& region, std::uint32_t rays) {
  Witness best;
  for (Vec3d const corner : corners) {
    if (max_component(abs(corner - region.centre()) - 0.5 * region.size()) <= 0) {
      try_point(trespass, corner, best);
    }
  }
  for (std::uint32_t ray = 0; ray < rays; ++ray) try_chord(trespass, random_chord(region), best);
  if (best.depth > 0) deepen(trespass, max_component(region.size()) / 2, best);
  return best;
}

}  // namespace shower
