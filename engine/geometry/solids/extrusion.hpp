#pragma once

#include "geometry/solids/polygon.hpp"
#include "geometry/solids/span.hpp"

/// A polygon in (x, y), drawn along z. Its sides stay flat, since it is only scaled and shifted.
namespace shower {

/// The signed distance within the plane of a storey's section that is nearest to the point.
HOST_DEVICE double section_signed_distance(SolidsView const& solids, Range edges,
                                           Storey const& storey, Vec3d point) {
  double const rise = math::clamp(point.z, storey.z, storey.end_z) - storey.z;
  auto const [x, y, scale] = along(storey.placing, rise, storey.rate);
  double const shrink = 1 / scale;
  return scale *
         polygon_signed_distance(solids, edges, shrink * (point.x - x), shrink * (point.y - y));
}

HOST_DEVICE_CALL double signed_distance(SolidsView const& solids, Extrusion const& extrusion,
                                        Vec3d point) {
  Storey const* const storeys = solids.storeys + extrusion.storeys.first;
  std::uint32_t const last = extrusion.storeys.count - 1;
  std::uint32_t own = 0;
  while (own < last && point.z > storeys[own].end_z) ++own;
  double const sideways =
      storeys[own].cosine * section_signed_distance(solids, extrusion.edges, storeys[own], point);
  double nearest = math::abs(sideways);
  for (std::uint32_t i = 0; i <= last; ++i) {
    Storey const& storey = storeys[i];
    double const gap = math::max(storey.z - point.z, point.z - storey.end_z);
    if (i == own || gap >= nearest) continue;
    double const across = section_signed_distance(solids, extrusion.edges, storey, point);
    nearest = math::min(math::max(gap, storey.cosine * math::abs(across)), nearest);
  }
  return math::max(math::copysign(nearest, sideways),
                   math::max(storeys[0].z - point.z, point.z - storeys[last].end_z));
}

/// Takes `hit` back to the nearest side of a storey that the ray crosses outwards (`sign` 1) or
/// inwards (-1).
HOST_DEVICE void hit_sides(SolidsView const& solids, Range edges, Storey const& storey,
                           Ray const& ray, double sign, Hit& hit) {
  double const tolerance = solids.push / 4;
  // The ray against the moving section: x and y less its offset, and its scale.
  Vec3d const placing = along(storey.placing, ray.position.z - storey.z, storey.rate);
  Vec3d const start{ray.position.x - placing.x, ray.position.y - placing.y, placing.z};
  Vec3d const drift = ray.direction.z * storey.rate;
  Vec3d const heading{ray.direction.x - drift.x, ray.direction.y - drift.y, drift.z};
  for (std::uint32_t i = 0; i < edges.count; ++i) {
    Edge const& edge = solids.edges[edges.first + i];
    double const offset = math::fma(edge.r, edge.tangent_z, -edge.z * edge.tangent_r);
    Vec3d const across = sign * Vec3d{edge.tangent_z, -edge.tangent_r, -offset};
    double const rate = dot(across, heading);
    double const gap = -dot(across, start);
    if (rate <= 0 || gap < -tolerance || !(gap < hit.distance * rate)) continue;
    double const distance = math::max(gap / rate, 0.0);
    auto const [x, y, scale] = along(start, distance, heading);
    double const z = math::fma(distance, ray.direction.z, ray.position.z);
    double const lengthwise =
        math::fma(x - scale * edge.r, edge.tangent_r, (y - scale * edge.z) * edge.tangent_z);
    if (lengthwise < -tolerance || lengthwise > scale * edge.length + tolerance ||
        z < storey.z - tolerance || z > storey.end_z + tolerance) {
      continue;
    }
    double const lean = dot(across, {-storey.rate.x, -storey.rate.y, storey.rate.z});
    hit = {distance, unit(Vec3d{across.x, across.y, lean}),
           2 + static_cast<int>(i % (face_count - 2))};
  }
}

HOST_DEVICE_CALL Hit next_hit(SolidsView const& solids, Extrusion const& extrusion, Ray ray,
                              bool leaving) {
  if (leaving && signed_distance(solids, extrusion, ray.position) > 0) return hit_at_once(ray);
  Storey const* const storeys = solids.storeys + extrusion.storeys.first;
  double const tolerance = solids.push / 4;
  Hit hit;
  if (ray.direction.z != 0) {
    bool const top = (ray.direction.z > 0) == leaving;
    Storey const& storey = storeys[top ? extrusion.storeys.count - 1 : 0];
    double const forwards = math::copysign(1.0, ray.direction.z);
    double const gap = forwards * ((top ? storey.end_z : storey.z) - ray.position.z);
    double const distance = math::max(gap / math::abs(ray.direction.z), 0.0);
    // A ray from inside that misses the end meets a side first.
    if (leaving ||
        (gap >= -tolerance &&
         section_signed_distance(solids, extrusion.edges, storey,
                                 along(ray.position, distance, ray.direction)) <= tolerance)) {
      hit = {distance, {0, 0, forwards}, top ? 1 : 0};
    }
  }
  for (std::uint32_t i = 0; i < extrusion.storeys.count; ++i) {
    Storey const& storey = storeys[i];
    if (misses_slab(ray, hit.distance, storey.z - tolerance, storey.end_z + tolerance)) continue;
    hit_sides(solids, extrusion.edges, storey, ray, leaving ? 1 : -1, hit);
  }
  return leaving && hit.distance == never ? hit_at_once(ray) : hit;
}

}  // namespace shower
