#include "io/gdml/solids/primitives.hpp"

#include <algorithm>

#include "geometry/solids/trap_shapes.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower::gdml {
namespace {

using model::arb8_section;
using model::Arb8Vertices;
using model::next_vertex;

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

}  // namespace

model::Shape read_arb8(Dimensions const& arb8) {
  double const half_z = arb8.positive("dz");
  Arb8Vertices vertices{};
  Bounds bounds;
  for (int i = 0; i < 8; ++i) {
    vertices[i] = {arb8.coordinate(fmt::format("v{}x", i + 1)),
                   arb8.coordinate(fmt::format("v{}y", i + 1)), i < 4 ? -half_z : half_z};
    bounds.include(vertices[i]);
  }
  orient_arb8(arb8.element, vertices, std::max(bounds.size().x, bounds.size().y));
  return model::generic_trap(vertices);
}

}  // namespace shower::gdml
