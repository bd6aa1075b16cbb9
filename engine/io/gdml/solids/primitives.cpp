#include "io/gdml/solids/primitives.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "geometry/solids/trap_shapes.hpp"

namespace shower::gdml {
namespace {

/// Geant4's tolerance for the flatness of a trap's side, in cm.
constexpr double flatness_tolerance = 1e-7;

model::Shape read_box(Dimensions const& box) {
  return model::Box{{box.positive("x") / 2, box.positive("y") / 2, box.positive("z") / 2}};
}

model::Shape read_tube(Dimensions const& tube) {
  auto const [inner, outer] = tube.shell_radii();
  return model::Cone{tube.positive("z") / 2, inner, outer, inner, outer, tube.wedge()};
}

model::Shape read_cone(Dimensions const& cone) {
  // Geant4 takes a cone of no height or radius, and an inner radius that is negative.
  auto const bore = [&](std::string_view name) { return math::max(0.0, cone.coordinate(name)); };
  model::Cone const solid{cone.size("z") / 2, bore("rmin1"),      cone.size("rmax1"),
                          bore("rmin2"),      cone.size("rmax2"), cone.wedge()};
  if (solid.half_z == 0 || (solid.outer_low == 0 && solid.outer_high == 0)) {
    cone.element.warn("it has no volume: z is 0, or both rmax1 and rmax2 are");
    constexpr double speck = 100 * surface_tolerance;
    return model::Cone{speck, speck, speck, speck, speck, std::nullopt};
  }
  // Geant4 takes radii that meet or cross in a cone, though not in a tube.
  if (solid.inner_low >= solid.outer_low && solid.inner_high >= solid.outer_high) {
    cone.element.warn("it has no volume: rmax is above rmin at neither end");
  } else if (solid.inner_low > solid.outer_low || solid.inner_high > solid.outer_high) {
    cone.element.warn("rmin exceeds rmax at one end, so it ends where the two meet");
  }
  return solid;
}

using model::Trapezoid;

model::Hexahedron join(Element source, Trapezoid const& bottom, Trapezoid const& top) {
  if (bottom.height + top.height == 0 ||
      bottom.low_width + bottom.high_width + top.low_width + top.high_width == 0) {
    source.fail("it has no volume: its lengths along x or along y are all 0");
  }
  model::Hexahedron const solid = model::between_trapezoids(bottom, top);
  double reach = 0;
  for (Vec3d const corner : solid.corners) reach = std::max(reach, norm(corner));
  double const width =
      std::max({bottom.low_width, bottom.high_width, top.low_width, top.high_width});
  if (std::min({width, std::max(bottom.height, top.height), top.center.z}) <= 1e-13 * reach) {
    source.fail("it has no volume: it is under 1e-13 of its size thick");
  }
  return solid;
}

model::Shape read_trd(Dimensions const& trd) {
  Vec3d const top{0, 0, trd.positive("z") / 2};
  return join(trd.element, {-top, trd.size("y1"), trd.size("x1"), trd.size("x1")},
              {top, trd.size("y2"), trd.size("x2"), trd.size("x2")});
}

/// The centre of the face at +z of a trap or para.
Vec3d tilted_top(Dimensions const& solid) {
  double const tilt = solid.slope("theta");
  auto const [sine, cosine] = sincos(solid.angle("phi"));
  return solid.positive("z") / 2 * Vec3d{tilt * cosine, tilt * sine, 1};
}

model::Shape read_trap(Dimensions const& trap) {
  Vec3d const top = tilted_top(trap);
  model::Hexahedron const solid = join(
      trap.element, {-top, trap.size("y1"), trap.size("x1"), trap.size("x2"), trap.slope("alpha1")},
      {top, trap.size("y2"), trap.size("x3"), trap.size("x4"), trap.slope("alpha2")});

  // Only the sides at -x and +x can twist. Their corners lie half the gap between the two
  // diagonals away from the best plane.
  for (int const side : {0, 1}) {
    Vec3d const* const corner = solid.corners.data() + side;
    Vec3d const normal = cross(corner[6] - corner[0], corner[4] - corner[2]);
    double const twist = math::abs(dot(normal, corner[2] - corner[0])) / 2;
    if (twist > flatness_tolerance * norm(normal)) {
      trap.element.fail("its side at {}x is not flat, by {:.2g} cm", side == 0 ? '-' : '+',
                        twist / norm(normal));
    }
  }
  return solid;
}

model::Shape read_para(Dimensions const& para) {
  Trapezoid const top{tilted_top(para), para.positive("y"), para.positive("x"), para.positive("x"),
                      para.slope("alpha")};
  Trapezoid bottom = top;
  bottom.center = -top.center;
  return join(para.element, bottom, top);
}

model::Shape read_tet(Dimensions const& tet) {
  Vec3d const a = tet.vertex("vertex1");
  Vec3d const b = tet.vertex("vertex2");
  Vec3d const c = tet.vertex("vertex3");
  Vec3d const d = tet.vertex("vertex4");
  double const size = std::max({norm(b - a), norm(c - a), norm(d - a)});
  if (math::abs(dot(cross(b - a, c - a), d - a)) <= 1e-13 * size * size * size) {
    tet.element.fail("it has no volume: its vertices lie in one plane");
  }
  return model::Hexahedron{{a, b, c, c, d, d, d, d}};
}

struct Reader {
  std::string_view tag;
  model::Shape (*read)(Dimensions const&);
  std::string_view attributes;  ///< Between spaces, and besides the name and the units.
};

constexpr Reader readers[] = {
    {"box", read_box, "x y z"},
    {"tube", read_tube, "rmin rmax z startphi deltaphi"},
    {"cone", read_cone, "rmin1 rmax1 rmin2 rmax2 z startphi deltaphi"},
    {"trd", read_trd, "x1 x2 y1 y2 z"},
    {"trap", read_trap, "z theta phi y1 x1 x2 alpha1 y2 x3 x4 alpha2"},
    {"para", read_para, "x y z alpha theta phi"},
    {"tet", read_tet, "vertex1 vertex2 vertex3 vertex4"},
    {"arb8", read_arb8, "dz v1x v1y v2x v2y v3x v3y v4x v4y v5x v5y v6x v6y v7x v7y v8x v8y"},
    {"polycone", read_polycone, "startphi deltaphi"},
    {"genericPolycone", read_generic_polycone, "startphi deltaphi"},
    {"polyhedra", read_polyhedra, "startphi deltaphi numsides"},
    {"genericPolyhedra", read_generic_polyhedra, "startphi deltaphi numsides"},
    {"xtru", read_xtru, ""},
    {"sphere", read_sphere, "rmin rmax startphi deltaphi starttheta deltatheta"},
    {"orb", read_orb, "r"},
    {"torus", read_torus, "rmin rmax rtor startphi deltaphi"},
    {"cutTube", read_cut_tube, "rmin rmax z startphi deltaphi lowX lowY lowZ highX highY highZ"},
    {"eltube", read_eltube, "dx dy dz"},
    {"ellipsoid", read_ellipsoid, "ax by cz zcut1 zcut2"},
    {"elcone", read_elcone, "dx dy zmax zcut"},
    {"paraboloid", read_paraboloid, "rlo rhi dz"},
    {"hype", read_hype, "rmin rmax inst outst z"},
    {"tessellated", read_tessellated, ""}};

}  // namespace

model::Shape read_primitive(Element element, Defines& defines) {
  auto const reader = std::ranges::find(readers, element.tag(), &Reader::tag);
  if (element.tag().starts_with("twisted")) {
    element.fail("this version does not support this kind of solid, but in mode g4 of shower-g4");
  }
  if (reader == std::end(readers)) element.fail("this version does not support this kind of solid");
  Dimensions const dimensions(element, defines);
  std::vector<std::string_view> known{"name", "lunit", "aunit"};
  for (std::string_view rest = reader->attributes; !rest.empty();) {
    known.push_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(known.back().size() + 1, rest.size()));
  }
  element.expect_attributes(known);
  return reader->read(dimensions);
}

}  // namespace shower::gdml
