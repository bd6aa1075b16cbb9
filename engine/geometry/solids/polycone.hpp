#pragma once

#include "geometry/solids/cone.hpp"
#include "geometry/solids/polygon.hpp"

/// A polygon in (r, z), turned about z. Polycones and polyhedra differ only in how r is measured.
namespace shower {

/// r is the distance from the axis.
struct RoundTurn {
  [[nodiscard]] HOST_DEVICE static double radius(Vec3d point) { return axial_distance(point); }

  HOST_DEVICE static void clip(Span& span, Ray const& ray, double radius, double slope) {
    span.clip_to_cone(ray, radius, slope, 0);
  }

  [[nodiscard]] HOST_DEVICE static Vec3d vector(Vec3d point, int /*side*/, double radial,
                                                double axial) {
    return from_cylindrical(point, radial, axial);
  }
};

/// r is the greatest of the distances along the sides' directions. It changes no faster than the
/// point moves, so a distance in (r, z) is still a bound.
struct FacetedTurn {
  math::SinCos<double> const* sides;
  int count;

  [[nodiscard]] HOST_DEVICE double along_side(int side, Vec3d vector) const {
    return math::fma(sides[side].cos, vector.x, sides[side].sin * vector.y);
  }

  [[nodiscard]] HOST_DEVICE double radius(Vec3d point) const {
    double greatest = 0;
    for (int side = 0; side < count; ++side) {
      greatest = math::max(along_side(side, point), greatest);
    }
    return greatest;
  }

  HOST_DEVICE void clip(Span& span, Ray const& ray, double radius, double slope) const {
    for (int side = 0; side < count && !span.empty(); ++side) {
      span.clip(along_side(side, ray.position) - radius,
                math::fma(-slope, ray.direction.z, along_side(side, ray.direction)), side);
    }
  }

  [[nodiscard]] HOST_DEVICE Vec3d vector(Vec3d /*point*/, int side, double radial,
                                         double axial) const {
    return {radial * sides[side].cos, radial * sides[side].sin, axial};
  }
};

HOST_DEVICE RoundTurn turn_of(SolidsView const& /*solids*/, Polycone const& /*polycone*/) {
  return {};
}

HOST_DEVICE FacetedTurn turn_of(SolidsView const& solids, Polyhedra const& polyhedra) {
  return {solids.sides + polyhedra.sides.first, static_cast<int>(polyhedra.sides.count)};
}

template<class Turned>
HOST_DEVICE double outline_signed_distance(SolidsView const& solids, Turned const& solid,
                                           Vec3d point) {
  return polygon_signed_distance(solids, solid.edges, turn_of(solids, solid).radius(point),
                                 point.z);
}

template<class Turned>
HOST_DEVICE_CALL double turned_signed_distance(SolidsView const& solids, Turned const& solid,
                                               Vec3d point) {
  return math::max(outline_signed_distance(solids, solid, point),
                   signed_distance(solid.wedge, point));
}

/// Where a ray crosses the unbounded surface of an edge outwards (`leaving`) or inwards.
template<class Turn>
HOST_DEVICE Crossing edge_crossing(Turn const& turn, Edge const& edge, Ray const& ray,
                                   bool leaving) {
  Span span;
  if (edge.tangent_z == 0) {
    span.clip((edge.z - ray.position.z) * edge.tangent_r, -ray.direction.z * edge.tangent_r, 0);
  } else {
    double const slope = edge.tangent_r / edge.tangent_z;
    turn.clip(span, ray, math::fma(slope, ray.position.z - edge.z, edge.r), slope);
  }
  if (span.empty()) return {};
  bool const solid_within = edge.tangent_z >= 0;
  return leaving == solid_within ? Crossing{span.exit, span.exit_face}
                                 : Crossing{span.enter, span.enter_face};
}

HOST_DEVICE bool lies_on(Edge const& edge, double r, double z, double tolerance) {
  double const lengthwise = math::fma(r - edge.r, edge.tangent_r, (z - edge.z) * edge.tangent_z);
  return lengthwise >= -tolerance && lengthwise <= edge.length + tolerance &&
         z >= math::min(edge.z, edge.end_z) - tolerance &&
         z <= math::max(edge.z, edge.end_z) + tolerance;
}

/// The face of a cone that is most like an edge's.
HOST_DEVICE int face_of(Edge const& edge) {
  if (edge.tangent_z != 0) return edge.tangent_z > 0 ? cone_face::outer : cone_face::inner;
  return edge.tangent_r > 0 ? cone_face::low : cone_face::high;
}

template<class Turned>
HOST_DEVICE_CALL Hit turned_hit(SolidsView const& solids, Turned const& solid, Ray ray,
                                bool leaving) {
  // A track that rounding has left outside would otherwise fly on to a far exit, or to none.
  if (leaving && turned_signed_distance(solids, solid, ray.position) > 0) return hit_at_once(ray);

  auto const turn = turn_of(solids, solid);
  double const tolerance = solids.push / 4;
  double const sign = leaving ? 1 : -1;
  Hit hit;
  for (std::uint32_t i = 0; i < solid.edges.count; ++i) {
    Edge const& edge = solids.edges[solid.edges.first + i];
    if (misses_slab(ray, hit.distance, math::min(edge.z, edge.end_z) - solids.push,
                    math::max(edge.z, edge.end_z) + solids.push)) {
      continue;
    }
    auto const [distance, side] = edge_crossing(turn, edge, ray, leaving);
    if (!(distance >= -tolerance && distance < hit.distance)) continue;
    Vec3d const point = along(ray.position, distance, ray.direction);
    if (!lies_on(edge, turn.radius(point), point.z, tolerance) ||
        signed_distance(solid.wedge, point) > tolerance) {
      continue;
    }
    hit = Hit{distance, turn.vector(point, side, sign * edge.tangent_z, -sign * edge.tangent_r),
              face_of(edge)};
  }
  for (int i = 0; i < 2 && solid.wedge.kind != Wedge::Kind::full_turn; ++i) {
    Vec3d const normal = sign * solid.wedge.normals[i];
    double const rate = dot(normal, ray.direction);
    if (rate <= 0) continue;
    double const distance = -dot(normal, ray.position) / rate;
    if (!(distance >= -tolerance && distance < hit.distance)) continue;
    Vec3d const point = along(ray.position, distance, ray.direction);
    if (math::abs(signed_distance(solid.wedge, point)) <= tolerance &&
        outline_signed_distance(solids, solid, point) <= tolerance) {
      hit = {distance, normal, cone_face::wedge + i};
    }
  }
  if (leaving && hit.distance == never) return hit_at_once(ray);
  hit.distance = math::max(hit.distance, 0.0);
  return hit;
}

}  // namespace shower
