#pragma once

#include "geometry/surfaces/surface_queries.hpp"
#include "geometry/tree/bvh.hpp"

/// The two questions of `solids.hpp` for a region, which is a cell that has no owner.
///
/// Both rest on a *margin*: how far a point may move, or up to where a ray may run, and be sure to
/// stay on its side. It is negative inside and never 0. A cell's is the greatest of those of its
/// faces and of the opposites of its holes'.
namespace shower::surfaces {

struct Margin {
  double value;
  std::uint32_t face;  ///< The one that sets it.

  HOST_DEVICE Margin operator-() const { return {-value, face}; }
};

/// Margins about a point.
struct AtPoint {
  Vec3d point;

  template<class Surface>
  HOST_DEVICE double operator()(Surface const& surface) const {
    double const value = height(surface, point);
    return value == 0 ? -least_distance : value;
  }

  /// Gives the margin of a cell's box, or 0 within it.
  [[nodiscard]] HOST_DEVICE auto boxes() const {
    return [bound = PointBound(point)](Cell const& cell) -> double {
      return math::max(bound(cell), 0.0F);
    };
  }
};

/// Margins along a ray that has come as far as `reached`, as distances from its start. The start
/// stays where it is, so faces that share a surface change sides at exactly the same distance, and
/// one that lies within a union is never seen.
struct OnRay {
  Ray ray;
  double reached;

  template<class Surface>
  HOST_DEVICE double operator()(Surface const& surface) const {
    auto [above, next, last] = passage(surface, ray);
    next = math::max(next, least_distance);
    if (reached >= next) {
      above = above != (reached < last);
      next = reached < last ? last : never;
    }
    return above ? next : -next;
  }

  [[nodiscard]] HOST_DEVICE Vec3d point() const {
    return along(ray.position, reached, ray.direction);
  }

  [[nodiscard]] HOST_DEVICE auto boxes() const {
    return [bound = RayBound({point(), ray.direction}), from = reached](Cell const& cell) {
      double const entry = from + bound(cell);
      return entry > from ? entry : 0;
    };
  }
};

/// Raises `margin` to those of a cell's faces, until it is above `enough`.
template<class Gauge>
HOST_DEVICE Margin with_faces(RegionsView const& regions, Cell const& cell, Gauge const& gauge,
                              Margin margin, double enough) {
  for (std::uint32_t i = cell.first_face; i < cell.end_face; ++i) {
    Face const face = regions.faces[i];
    double const unflipped = ask_surface(regions, face, gauge);
    double const value = face.flipped ? -unflipped : unflipped;
    if (value > margin.value) margin = {value, i};
    if (value > enough) break;
  }
  return margin;
}

/// Takes the holes out of a region whose faces give `margin`. It is an alpha-beta search: a cell is
/// dropped as soon as its margin reaches the `cap` above which its owners decide.
template<class Gauge>
HOST_DEVICE_CALL Margin with_holes(RegionsView const& regions, std::uint32_t region, Gauge gauge,
                                   Margin margin, double enough) {
  struct Owner {
    Margin cap;
    std::uint32_t end;
    bool opposite;
  };
  Owner owners[hole_stack_size];
  int size = 0;
  auto const box_margin = gauge.boxes();
  Margin cap{never, no_index};
  bool opposite = false;  // Whether the margin counts against the last of `owners`, or the region.
  std::uint32_t next = region + 1;
  std::uint32_t end = regions.cells[region].end;
  while (true) {
    if (next == end || margin.value > math::min(cap.value, enough)) {
      if (margin.value >= cap.value) margin = cap;
      if (opposite) margin = -margin;
      if (size == 0) return margin;
      Owner const& owner = owners[--size];
      next = end;
      cap = owner.cap;
      end = owner.end;
      opposite = owner.opposite;
      continue;
    }
    Cell const& hole = regions.cells[next++];
    double const relevant = math::min(-margin.value, enough);
    double const gap = box_margin(hole);
    if (gap > 0 && (gap > relevant || gap == never)) {
      margin.value = math::max(-gap, margin.value);
      next = hole.end;
    } else if (!hole.group) {
      // After its last hole an owner has nothing left to do, and needs no place on the stack.
      if (hole.end != end) {
        owners[size++] = {cap, end, opposite};
        opposite = false;
        end = hole.end;
      }
      opposite = !opposite;
      Margin const floor = -cap;
      cap = -margin;
      margin = with_faces(regions, hole, gauge, floor, relevant);
    }
  }
}

/// Then the two questions need so little code that they are answered in line.
inline constexpr bool only_plain_regions =
    SHOWER_ON_DEVICE && device_repertoire<> == Repertoire::plain_regions;

/// A margin whose size is above `enough` may be given as a smaller one that is still above it.
template<class Gauge>
HOST_DEVICE Margin margin_of(RegionsView const& regions, std::uint32_t region, Gauge const& gauge,
                             double enough) {
  Cell const& cell = regions.cells[region];
  Margin const margin = with_faces(regions, cell, gauge, {-never, no_index}, enough);
  if (only_plain_regions || cell.end == region + 1 || margin.value > enough) return margin;
  return with_holes(regions, region, gauge, margin, enough);
}

HOST_DEVICE double margin_at(RegionsView const& regions, std::uint32_t region, Vec3d point,
                             double enough) {
  return margin_of(regions, region, AtPoint{point}, math::max(enough, 0.0)).value;
}

/// Runs from margin to margin until the ray is on the other side of the region. A ray that starts
/// there has a false hit at once.
HOST_DEVICE Hit run_through(RegionsView const& regions, Solid const& solid, Ray ray, bool leaving,
                            double enough) {
  // A quadratic's coefficients lose their digits with distance, so a far ray starts nearer.
  double const approach = leaving ? 0 : -dot(ray.position, ray.direction) - 2 * solid.half.x;
  double const skipped = approach > 16 * solid.half.x ? approach : 0;
  if (skipped > enough) return {};
  enough -= skipped;
  OnRay gauge{{along(ray.position, skipped, ray.direction), ray.direction}, 0};

  Cell const& cell = regions.cells[solid.index];
  std::uint32_t crossed = no_index;
  // Past a face of its own, a ray is out of a region whatever the holes say.
  while (!leaving || crossed >= cell.end_face) {
    Margin const margin = margin_of(regions, solid.index, gauge, enough);
    if ((margin.value > 0) == leaving) break;
    double const until = math::abs(margin.value);
    if (until > enough || (until == never && !leaving)) return {};
    if (until == never) break;
    gauge.reached = until;
    crossed = margin.face;
  }
  if (crossed == no_index) return {skipped, ray.direction, 0};

  Face const face = regions.faces[crossed];
  Vec3d normal = ask_surface(regions, face, [point = gauge.point()](auto const& surface) {
    return gradient(surface, point);
  });
  if (face.kind != Face::Kind::flat) normal = norm(normal) > 0 ? unit(normal) : ray.direction;
  return {skipped + gauge.reached, face.outward == leaving ? normal : -normal,
          static_cast<int>((crossed - cell.first_face) % face_count)};
}

HOST_DEVICE_CALL double region_signed_distance(RegionsView const& regions, std::uint32_t region,
                                               Vec3d point, double enough) {
  return margin_at(regions, region, point, enough);
}

HOST_DEVICE_CALL Hit region_hit(RegionsView const& regions, Solid const& solid, Ray ray,
                                bool leaving, double enough) {
  return run_through(regions, solid, ray, leaving, enough);
}

}  // namespace shower::surfaces
