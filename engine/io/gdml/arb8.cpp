#include "io/gdml/arb8.hpp"

#include <algorithm>
#include <array>

#include "geometry/bounds.hpp"

namespace shower::gdml {
namespace {

/// The four vertices at -z, then the four at +z.
using Arb8Vertices = std::array<Vec3d, 8>;

/// The vertex after this one, at its own end.
int next_vertex(int vertex) { return (vertex & 4) | ((vertex + 1) & 3); }

/// The four vertices at one height, as a share of the way up.
std::array<Vec3d, 4> arb8_section(Arb8Vertices const& vertices, double share) {
  std::array<Vec3d, 4> section{};
  for (int i = 0; i < 4; ++i) section[i] = along(vertices[i], share, vertices[i + 4] - vertices[i]);
  return section;
}

/// Puts the vertices in anticlockwise order, and checks that the sections are convex.
void orient_arb8(Element source, Arb8Vertices& vertices, double size) {
  double const negligible = 1e-12 * size * size;
  auto const middle = arb8_section(vertices, 0.5);
  double const area = cross(middle[2] - middle[0], middle[3] - middle[1]).z;
  if (math::abs(area) <= negligible)
    source.fail("it has no volume: its middle section has no area");
  if (area < 0) {
    std::swap(vertices[1], vertices[3]);
    std::swap(vertices[5], vertices[7]);
  }
  // Three vertices that are meant to be in line may have been written with few digits.
  double const dent = 1e-6 * size * size;
  for (double const share : {0.0, 0.5, 1.0}) {
    auto const section = arb8_section(vertices, share);
    for (int i = 0; i < 4; ++i) {
      Vec3d const corner = section[next_vertex(i)];
      if (cross(corner - section[i], section[(i + 2) % 4] - corner).z < -dent) {
        source.fail("its sections must be convex, with the vertices in one order at both ends");
      }
    }
  }
}

/// The side that follows a vertex at -z. At each height it is the line through two vertices.
model::Quadric twisted_side(Arb8Vertices const& vertices, int first, double half_z) {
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

}  // namespace

model::Shape read_arb8(Dimensions const& arb8) {
  arb8.element.expect_attributes({"name", "lunit", "aunit", "dz",  "v1x", "v1y", "v2x",
                                  "v2y",  "v3x",   "v3y",   "v4x", "v4y", "v5x", "v5y",
                                  "v6x",  "v6y",   "v7x",   "v7y", "v8x", "v8y"});
  double const half_z = arb8.positive("dz");
  Arb8Vertices vertices{};
  Bounds bounds;
  for (int i = 0; i < 8; ++i) {
    vertices[i] = {arb8.coordinate(fmt::format("v{}x", i + 1)),
                   arb8.coordinate(fmt::format("v{}y", i + 1)), i < 4 ? -half_z : half_z};
    bounds.include(vertices[i]);
  }
  orient_arb8(arb8.element, vertices, std::max(bounds.size().x, bounds.size().y));
  // An edge that is all but gone has no direction that could be trusted.
  for (int i = 0; i < 8; ++i) {
    Vec3d& next = vertices[next_vertex(i)];
    if (norm(next - vertices[i]) < 100 * surface_tolerance) next = vertices[i];
  }

  model::QuadricSolid solid{{{{0, 0, 0}, {0, 0, -1}, -half_z}, {{0, 0, 0}, {0, 0, 1}, -half_z}},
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
  return model::Hexahedron{{v[0], v[1], v[3], v[2], v[4], v[5], v[7], v[6]}};
}

}  // namespace shower::gdml
