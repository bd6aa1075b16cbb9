#pragma once

#include <cstdint>
#include <vector>

#include "core/host_memory.hpp"
#include "core/vec3.hpp"

/// A magnetic field given at the nodes of a grid: linear between them, and zero outside.
namespace shower {

/// Evenly spaced nodes, at least two.
struct GridAxis {
  double first = 0;
  double last = 0;
  std::uint32_t nodes = 0;

  [[nodiscard]] double spacing() const { return (last - first) / (nodes - 1); }
};

/// In the world's frame, in cm and tesla.
struct FieldMapView {
  Vec3d const* values;  ///< Null for no map. The last axis runs fastest.
  /// In x, y and z. A cylindrical map has r for x and ignores y; its values are (r, phi, z).
  Vec3d first;
  Vec3d last;
  Vec3d nodes_per_cm;
  Vec3<std::uint32_t> nodes;
  bool cylindrical;
  double least_spacing;
  double steepest;  ///< A bound on the field's change per cm within the grid.
  double jump;      ///< The strongest field on the grid's edge.

  /// Negative within the grid, and never larger in size than the distance to its edge.
  [[nodiscard]] HOST_DEVICE double signed_distance(Vec3d point) const {
    if (!cylindrical) return math::max(max_component(first - point), max_component(point - last));
    double const r = radius(point);
    double const bore = first.x > 0 ? first.x - r : r - last.x;
    return math::max(math::max(bore, r - last.x), math::max(first.z - point.z, point.z - last.z));
  }

  /// How far a straight line from a point outside the grid is sure to stay outside.
  [[nodiscard]] HOST_DEVICE double clear_ahead(Vec3d point, Vec3d direction) const {
    auto const until = [](double gap, double closing) {
      return gap <= 0 ? 0 : closing > 0 ? gap / closing : 1e30;
    };
    auto const until_slab = [&](int axis) {
      return math::max(until(first[axis] - point[axis], direction[axis]),
                       until(point[axis] - last[axis], -direction[axis]));
    };
    if (!cylindrical) return math::max(math::max(until_slab(0), until_slab(1)), until_slab(2));
    double const r = radius(point);
    double const inward = -(point.x * direction.x + point.y * direction.y);
    return math::max(until_slab(2), r < first.x ? until(first.x - r, radius(direction))
                                                : until(r * (r - last.x), inward));
  }

  [[nodiscard]] HOST_DEVICE Vec3d at(Vec3d point) const {
    if (signed_distance(point) > 0) return {0, 0, 0};
    Place const z = place(point, 2);
    if (!cylindrical) {
      Place const x = place(point, 0);
      Place const y = place(point, 1);
      Vec3d const* const corner = values + (x.node * nodes.y + y.node) * nodes.z + z.node;
      return mix(in_plane(corner, y, z), in_plane(corner + nodes.y * nodes.z, y, z), x.fraction);
    }
    double const r = radius(point);
    Place const ring = place({r, 0, 0}, 0);
    Vec3d const b = in_plane(values + ring.node * nodes.z + z.node, ring, z);
    if (r == 0) return {0, 0, b.z};
    double const cosine = point.x / r;
    double const sine = point.y / r;
    return {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine, b.z};
  }

 private:
  struct Place {
    std::size_t node;
    double fraction;
  };

  HOST_DEVICE static double radius(Vec3d p) { return math::sqrt(math::fma(p.x, p.x, p.y * p.y)); }

  /// Exact where the two are equal.
  HOST_DEVICE static Vec3d mix(Vec3d a, Vec3d b, double t) { return along(a, t, b - a); }

  [[nodiscard]] HOST_DEVICE Place place(Vec3d point, int axis) const {
    double const cells = (point[axis] - first[axis]) * nodes_per_cm[axis];
    std::uint32_t const node = math::min(static_cast<std::uint32_t>(cells), nodes[axis] - 2);
    return {node, cells - node};
  }

  [[nodiscard]] HOST_DEVICE Vec3d in_plane(Vec3d const* corner, Place slow, Place z) const {
    return mix(mix(corner[0], corner[1], z.fraction),
               mix(corner[nodes.z], corner[nodes.z + 1], z.fraction), slow.fraction);
  }
};

class FieldMap {
 public:
  /// The axes are (r, z) or (x, y, z). `values` has one entry a node; the last axis runs fastest.
  FieldMap(std::vector<GridAxis> const& axes, std::vector<Vec3d> values);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] FieldMapView view(Place&& place = {}) const {
    FieldMapView view = grid_;
    view.values = place(values_);
    return view;
  }

 private:
  FieldMapView grid_{};
  std::vector<Vec3d> values_;
};

}  // namespace shower
