#pragma once

#include <cstdint>

#include "core/units.hpp"
#include "geometry/solids/solid_queries.hpp"
#include "geometry/tree/bvh.hpp"
#include "geometry/tree/bvh_grid.hpp"

/// Navigation in a tree of placed volumes, which is never expanded.
///
/// A track's position and direction are kept in the frame of its volume. Crossing a surface puts
/// it one `push` beyond, along the normal, so it is always strictly on one side, however grazing
/// its direction, and may turn back at once.
namespace shower {

/// A helix is tested by chords that stray no farther than this, and no farther than a 32nd of the
/// width of a wire or a bead, which then loses under 0.5% of the path in it. Geant4's default is
/// ten times as much.
inline constexpr double max_sagitta = 25 * units::um;

struct alignas(16) Volume {
  Solid solid;
  std::uint32_t daughters;        ///< Root link of the BVH, or `no_index`.
  std::uint32_t medium;           ///< Material and cuts.
  std::uint32_t first_placement;  ///< The placements of this volume are adjacent.
  std::uint8_t placement_bits;    ///< Enough to tell them apart.
  bool convex;                    ///< And with no daughters.
  bool turned;                    ///< Some path from the world to it rotates or mirrors.
  /// Chords of a helix are halved so many times, lest they miss a narrow daughter.
  std::uint8_t chord_halvings = 0;
  std::uint32_t grid = no_index;  ///< Over the BVH.
};

struct alignas(16) Placement {
  Vec3d translation;
  std::uint32_t rotation;  ///< `no_index` for none.
  std::uint32_t volume;
  std::uint32_t mother;  ///< A volume, or `no_index` for the world's placement.
  /// For each face, the sibling that is likely to lie beyond it, or `no_index`. A point in that
  /// sibling needs no other test.
  std::uint32_t neighbours[face_count];
  /// Where siblings overlap, the one that was placed last holds the point, as in Geant4. This is
  /// the place in that order, or `unchallenged` if no later sibling is known to overlap this one.
  std::uint32_t precedence;
};

inline constexpr std::uint32_t unchallenged = 0xffffffff;

struct GeometryView {
  SolidsView solids;
  Volume const* volumes;
  Placement const* placements;
  Matrix3<double> const* rotations;
  BvhNode const* nodes;
  std::uint32_t world;  ///< Its placement.
  BvhGrid const* grids = nullptr;
  GridCell const* cells = nullptr;
};

/// A ray in one touchable.
struct Location : Ray {
  /// Which placement of its own volume each ancestor is, the mother's in the lowest bits. Going up
  /// or down a level is one shift.
  std::uint64_t ancestors;
  std::uint32_t placement;
};

/// A hit on the current volume's surface, or on a daughter's.
struct Boundary : Hit {
  std::uint32_t daughter = no_index;
};

HOST_DEVICE bool may_rotate(GeometryView const& geometry) {
  return repertoire_of(geometry.solids) != Repertoire::aligned_boxes;
}

HOST_DEVICE Vec3d direction_in(GeometryView const& geometry, Placement const& daughter, Vec3d v) {
  if (!may_rotate(geometry) || daughter.rotation == no_index) return v;
  return geometry.rotations[daughter.rotation].transposed_times(v);
}

HOST_DEVICE Vec3d direction_out(GeometryView const& geometry, Placement const& daughter, Vec3d v) {
  if (!may_rotate(geometry) || daughter.rotation == no_index) return v;
  return geometry.rotations[daughter.rotation] * v;
}

HOST_DEVICE Vec3d point_in(GeometryView const& geometry, Placement const& daughter, Vec3d point) {
  return direction_in(geometry, daughter, point - daughter.translation);
}

HOST_DEVICE std::uint32_t volume_index(GeometryView const& geometry, Location const& location) {
  return geometry.placements[location.placement].volume;
}

/// Signed distance from a point in the mother's frame to a daughter.
HOST_DEVICE double distance_to(GeometryView const& geometry, std::uint32_t placement, Vec3d point,
                               double enough = never) {
  Placement const& daughter = geometry.placements[placement];
  return signed_distance(geometry.solids, geometry.volumes[daughter.volume].solid,
                         point_in(geometry, daughter, point), enough);
}

HOST_DEVICE void go_down(GeometryView const& geometry, Location& location,
                         std::uint32_t placement) {
  Placement const& daughter = geometry.placements[placement];
  Volume const& mother = geometry.volumes[daughter.mother];
  location.position = point_in(geometry, daughter, location.position);
  location.direction = direction_in(geometry, daughter, location.direction);
  location.ancestors =
      (location.ancestors << mother.placement_bits) | (location.placement - mother.first_placement);
  location.placement = placement;
}

/// Takes the mother's placement off the path.
HOST_DEVICE std::uint32_t pop_mother(Volume const& mother, std::uint64_t& ancestors) {
  auto const which = static_cast<std::uint32_t>(ancestors) & ((1U << mother.placement_bits) - 1);
  ancestors >>= mother.placement_bits;
  return mother.first_placement + which;
}

HOST_DEVICE void go_up(GeometryView const& geometry, Location& location) {
  Placement const& daughter = geometry.placements[location.placement];
  location.position = direction_out(geometry, daughter, location.position) + daughter.translation;
  location.direction = direction_out(geometry, daughter, location.direction);
  location.placement = pop_mother(geometry.volumes[daughter.mother], location.ancestors);
}

/// A track that a crossing leaves farther than this from a surface that it has passed was in an
/// overlap.
inline constexpr double least_overlap = 10 * units::nm;

/// A tree of some daughters, and a point in the coordinates of its boxes.
struct Nearby {
  std::uint32_t root;  ///< `no_index` if there are none.
  Vec3<float> place;
  RadialFrame frame{};
};

HOST_DEVICE bool is_radial(GeometryView const& geometry, RadialFrame frame) {
  return may_rotate(geometry) && frame.placement != no_index;
}

/// It has every daughter whose box is within `reach` of the point.
HOST_DEVICE Nearby daughters_near(GeometryView const& geometry, Volume const& volume, Vec3d point,
                                  double reach) {
  if (volume.grid == no_index) return {volume.daughters, vec3_cast<float>(point)};
  BvhGrid const& grid = geometry.grids[volume.grid];
  RadialFrame const frame = grid.frame;
  Vec3<float> const place =
      is_radial(geometry, frame)
          ? frame.place(point_in(geometry, geometry.placements[frame.placement], point))
          : vec3_cast<float>(point);
  if (reach > grid.margin) return {grid.root, place, frame};
  GridCell const& cell = geometry.cells[grid.cell(place)];
  return {reach > 0 ? cell.near : cell.within, place, frame};
}

/// For a ray that starts at the point of `nearby`.
HOST_DEVICE RayBound bound_along(GeometryView const& geometry, Nearby const& nearby,
                                 Ray const& ray) {
  auto rates = vec3_cast<float>(ray.direction);
  float fastest = rates.x;
  if (is_radial(geometry, nearby.frame)) {
    // The radius is convex along a line: its rate only rises, towards the ray's speed across the
    // axis.
    Placement const& layer = geometry.placements[nearby.frame.placement];
    auto const start = vec3_cast<float>(point_in(geometry, layer, ray.position));
    rates = vec3_cast<float>(direction_in(geometry, layer, ray.direction));
    fastest = math::sqrt(nearby.frame.dot(rates, rates)) + 2 * bvh_slack;
    rates.x = nearby.frame.dot(start, rates) / math::max(nearby.place.x, 1e-18F) - 2 * bvh_slack;
  }
  return {nearby.place, rates, fastest};
}

/// The daughter that holds a point, or `no_index`. Sets `deep` if the point is well within it.
HOST_DEVICE std::uint32_t find_daughter(GeometryView const& geometry, Nearby const& nearby,
                                        Vec3d point, bool& deep) {
  std::uint32_t found = no_index;
  std::uint32_t to_beat = 0;
  search_bvh(geometry.nodes, nearby.root, PointBound(nearby.place), 0,
             [&](std::uint32_t placement) {
               double const distance = distance_to(geometry, placement, point, 2 * least_overlap);
               std::uint32_t const precedence = geometry.placements[placement].precedence;
               if (distance > 0 || precedence < to_beat) return 0.0;
               found = placement;
               to_beat = precedence;
               deep |= distance < -least_overlap;
               return precedence == unchallenged ? -never : 0.0;
             });
  return found;
}

/// Goes down to the deepest volume that holds the point. Sets `deep` as `find_daughter` does.
HOST_DEVICE void descend(GeometryView const& geometry, Location& location, bool& deep) {
  while (true) {
    Volume const& volume = geometry.volumes[volume_index(geometry, location)];
    Nearby const nearby = daughters_near(geometry, volume, location.position, 0);
    if (nearby.root == no_index) return;
    std::uint32_t const daughter = find_daughter(geometry, nearby, location.position, deep);
    if (daughter == no_index) return;
    go_down(geometry, location, daughter);
  }
}

HOST_DEVICE void descend(GeometryView const& geometry, Location& location) {
  bool deep = false;
  descend(geometry, location, deep);
}

/// Finds a ray given in the world's frame. Returns false if it starts outside the world.
HOST_DEVICE bool locate(GeometryView const& geometry, Ray const& ray, Location& location) {
  // A start on a surface belongs to the side that it heads for. The skew settles one along it.
  // It may outweigh a shallow entry through the world's face, and is then reversed.
  Vec3d skew{0.011, 0.017, 0.029};
  for (int attempt = 0; attempt < 2; ++attempt, skew = -skew) {
    Vec3d const start = along(ray.position, geometry.solids.push, ray.direction + skew);
    location = {{start, ray.direction}, 0, geometry.world};
    if (distance_to(geometry, geometry.world, start, 0) > 0) continue;
    descend(geometry, location);
    return true;
  }
  return false;
}

HOST_DEVICE double daughter_safety(GeometryView const& geometry, Nearby const& nearby, Vec3d point,
                                   double limit) {
  search_bvh(geometry.nodes, nearby.root, PointBound(nearby.place), limit,
             [&](std::uint32_t placement) {
               limit = math::min(distance_to(geometry, placement, point, limit), limit);
               return limit;
             });
  return limit;
}

/// The distance to the nearest boundary in any direction, or a little less near an edge. It is not
/// positive outside the volume. A safety above `enough` may be given as `enough`.
HOST_DEVICE double safety(GeometryView const& geometry, Volume const& volume, Vec3d point,
                          double enough) {
  double const own = -signed_distance(geometry.solids, volume.solid, point, enough);
  if (volume.daughters == no_index || own <= 0) return own;
  double const limit = math::min(own, enough);
  return daughter_safety(geometry, daughters_near(geometry, volume, point, limit), point, limit);
}

/// The first daughter that a ray enters within `limit`.
HOST_DEVICE Boundary daughter_hit(GeometryView const& geometry, Nearby const& nearby, Ray ray,
                                  double limit) {
  Boundary nearest;
  RayBound const bound = bound_along(geometry, nearby, ray);
  search_bvh(geometry.nodes, nearby.root, bound, limit, [&](std::uint32_t placement) {
    Placement const& daughter = geometry.placements[placement];
    Ray const local{point_in(geometry, daughter, ray.position),
                    direction_in(geometry, daughter, ray.direction)};
    Hit const hit =
        next_hit(geometry.solids, geometry.volumes[daughter.volume].solid, local, false, limit);
    if (hit.distance < limit) {
      limit = hit.distance;
      nearest = {{limit, direction_out(geometry, daughter, hit.normal), hit.face}, placement};
    }
    return limit;
  });
  return nearest;
}

/// The next boundary along a ray. If it is beyond `limit`, it may be a later one.
HOST_DEVICE Boundary next_boundary(GeometryView const& geometry, Volume const& volume,
                                   Ray const& ray, double limit, bool with_daughters = true) {
  Boundary const exit{next_hit(geometry.solids, volume.solid, ray, true, limit)};
  if (!with_daughters || volume.daughters == no_index) return exit;
  limit = math::min(exit.distance, limit);
  Boundary const entry =
      daughter_hit(geometry, daughters_near(geometry, volume, ray.position, limit), ray, limit);
  return entry.daughter == no_index ? exit : entry;
}

/// Takes a track that stands on `boundary` to the other side. Returns false if it leaves the world.
/// Sets `overlap` if it finds itself well past some other surface.
HOST_DEVICE bool cross(GeometryView const& geometry, Location& location, Boundary const& boundary,
                       bool& overlap) {
  location.position = along(location.position, geometry.solids.push, boundary.normal);
  std::uint32_t likely = boundary.daughter;
  bool leaving = likely == no_index;
  do {
    if (leaving) {
      if (location.placement == geometry.world) return false;
      likely = geometry.placements[location.placement].neighbours[boundary.face];
      go_up(geometry, location);
    }
    double const gap = likely == no_index
                           ? 1
                           : distance_to(geometry, likely, location.position, 2 * least_overlap);
    if (gap <= 0) {
      overlap |= gap < -least_overlap;
      go_down(geometry, location, likely);
      break;
    }
    Solid const& solid = geometry.volumes[volume_index(geometry, location)].solid;
    double const beyond =
        signed_distance(geometry.solids, solid, location.position, 2 * least_overlap);
    overlap |= beyond > least_overlap;
    leaving = beyond > 0;
  } while (leaving);
  descend(geometry, location, overlap);
  return true;
}

HOST_DEVICE bool cross(GeometryView const& geometry, Location& location, Boundary const& boundary) {
  bool overlap = false;
  return cross(geometry, location, boundary, overlap);
}

/// As `cross`, but leaves the track in the first volume that holds it, not the deepest.
HOST_DEVICE bool pass(GeometryView const& geometry, Location& location, Boundary const& boundary,
                      bool& overlap) {
  location.position = along(location.position, geometry.solids.push, boundary.normal);
  if (boundary.daughter != no_index) {
    go_down(geometry, location, boundary.daughter);
    return true;
  }
  while (location.placement != geometry.world) {
    go_up(geometry, location);
    Solid const& solid = geometry.volumes[volume_index(geometry, location)].solid;
    double const beyond =
        signed_distance(geometry.solids, solid, location.position, 2 * least_overlap);
    if (beyond <= 0) return true;
    overlap |= beyond > least_overlap;
  }
  return false;
}

/// An axial vector of the world, such as a magnetic field, in the frame of a touchable.
HOST_DEVICE Vec3d axial_vector_in(GeometryView const& geometry, std::uint32_t placement,
                                  std::uint64_t ancestors, Vec3d vector) {
  Matrix3<double> to_world;
  while (geometry.volumes[geometry.placements[placement].volume].turned) {
    Placement const& daughter = geometry.placements[placement];
    if (daughter.rotation != no_index) to_world = geometry.rotations[daughter.rotation] * to_world;
    placement = pop_mother(geometry.volumes[daughter.mother], ancestors);
  }
  Vec3d const local = to_world.transposed_times(vector);
  return to_world.determinant() < 0 ? -local : local;
}

}  // namespace shower
