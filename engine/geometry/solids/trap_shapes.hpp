#pragma once

#include <array>

#include "geometry/tree/bounds.hpp"

/// Geant4's solids between two quadrilaterals, from valid dimensions.
namespace shower::model {

/// One end of a trd or trap, by its full lengths.
struct Trapezoid {
  Vec3d center{};
  double height = 0;
  double low_width = 0;
  double high_width = 0;
  double shear = 0;  ///< dx/dy of the line that joins the middles of its two edges along x.
};

inline Hexahedron between_trapezoids(Trapezoid const& bottom, Trapezoid const& top) {
  Hexahedron solid;
  for (int corner = 0; corner < 8; ++corner) {
    Trapezoid const& end = corner & 4 ? top : bottom;
    double const y = (corner & 2 ? 0.5 : -0.5) * end.height;
    double const x = (corner & 1 ? 0.5 : -0.5) * (corner & 2 ? end.high_width : end.low_width);
    solid.corners[corner] = end.center + Vec3d{x + end.shear * y, y, 0};
  }
  return solid;
}

/// The four vertices at -z, then the four at +z.
using Arb8Vertices = std::array<Vec3d, 8>;

/// The vertex after this one, at its own end.
inline int next_vertex(int vertex) { return (vertex & 4) | ((vertex + 1) & 3); }

/// The four vertices at one height, as a share of the way up.
inline std::array<Vec3d, 4> arb8_section(Arb8Vertices const& vertices, double share) {
  std::array<Vec3d, 4> section{};
  for (int i = 0; i < 4; ++i) section[i] = along(vertices[i], share, vertices[i + 4] - vertices[i]);
  return section;
}

/// The side that follows a vertex at -z. At each height it is the line through two vertices.
inline Quadric twisted_side(Arb8Vertices const& vertices, int first, double half_z) {
  int const second = next_vertex(first);
  auto const middle = arb8_section(vertices, 0.5);
  Vec3d const start = middle[first];
  Vec3d const edge = middle[second] - start;
  Vec3d const start_rate = (0.5 / half_z) * (vertices[first + 4] - vertices[first]);
  Vec3d const edge_rate = (0.5 / half_z) * (vertices[second + 4] - vertices[second]) - start_rate;
  // The z of (point - start - z start_rate) x (edge + z edge_rate), by powers.
  return {{0, 0, cross(edge_rate, start_rate).z},
          {edge.y, -edge.x, cross(edge, start_rate).z + cross(edge_rate, start).z},
          cross(edge, start).z,
          edge_rate.y,
          -edge_rate.x};
}

/// The vertices run anticlockwise. The sides may be twisted.
inline Shape generic_trap(Arb8Vertices vertices) {
  constexpr double surface_tolerance = 1e-10;  // Geant4's, in cm.
  double const half_z = vertices.back().z;
  Bounds bounds;
  for (Vec3d const vertex : vertices) bounds.include(vertex);
  // An edge that is all but gone has no direction that could be trusted.
  for (int i = 0; i < 8; ++i) {
    Vec3d& next = vertices[next_vertex(i)];
    if (norm(next - vertices[i]) < 100 * surface_tolerance) next = vertices[i];
  }

  QuadricSolid solid{{{{0, 0, 0}, {0, 0, -1}, -half_z}, {{0, 0, 0}, {0, 0, 1}, -half_z}},
                     bounds.low,
                     bounds.high,
                     std::nullopt};
  bool flat = true;
  for (int i = 0; i < 4; ++i) {
    Vec3d const low = vertices[i];
    Vec3d const next_low = vertices[next_vertex(i)];
    Vec3d const high = vertices[i + 4];
    Vec3d const next_high = vertices[next_vertex(i + 4)];
    if (low == next_low && high == next_high) continue;
    Vec3d const normal = unit(cross(next_high - low, high - next_low));
    if (math::abs(dot(normal, next_low - low)) <= surface_tolerance) {
      solid.surfaces.push_back({{0, 0, 0}, normal, -dot(normal, low)});
    } else {
      solid.surfaces.push_back(twisted_side(vertices, i, half_z));
      flat = false;
    }
  }
  if (!flat) return solid;
  auto const& v = vertices;
  return Hexahedron{{v[0], v[1], v[3], v[2], v[4], v[5], v[7], v[6]}};
}

}  // namespace shower::model
