#include "io/gdml/primitives.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "io/gdml/angles.hpp"

namespace shower::gdml {
namespace {

/// Geant4's tolerances: for a full turn, in turns, and for the flatness of a trap's side, in cm.
constexpr double turn_tolerance = 1e-10;
constexpr double flatness_tolerance = 1e-7;

/// A solid's attributes, in cm and radians.
class Dimensions {
 public:
  Dimensions(Element solid, Defines& defines)
      : element(solid),
        defines_(defines),
        unit_(Defines::unit(solid, "lunit", Dimension::length, 1)) {}

  /// Those of a child such as `<zplane>`, which has the solid's units.
  [[nodiscard]] Dimensions of(Element child) const {
    Dimensions dimensions = *this;
    dimensions.element = child;
    return dimensions;
  }

  [[nodiscard]] double coordinate(std::string_view name) const {
    return defines_.length(element, name, unit_);
  }

  [[nodiscard]] double size(std::string_view name) const {
    double const value = coordinate(name);
    if (value < 0) element.fail("{} must not be negative", name);
    return value;
  }

  [[nodiscard]] double positive(std::string_view name) const {
    double const value = coordinate(name);
    if (value <= 0) element.fail("{} must be above 0", name);
    return value;
  }

  /// The inner and the outer radius, which may be equal.
  [[nodiscard]] std::pair<double, double> radii(std::string_view inner,
                                                std::string_view outer) const {
    std::pair const values{size(inner), size(outer)};
    if (values.first > values.second) element.fail("{} must not exceed {}", inner, outer);
    return values;
  }

  [[nodiscard]] double angle(std::string_view name) const {
    return defines_.number(element, name) * Defines::unit(element, "aunit", Dimension::angle, 1);
  }

  [[nodiscard]] double slope(std::string_view name) const {
    double const value = tan(angle(name));
    if (!std::isfinite(value)) element.fail("{} must not be a right angle", name);
    return value;
  }

  [[nodiscard]] std::optional<model::Wedge> wedge() const {
    double const start = to_turns(angle("startphi"));
    double const width = to_turns(angle("deltaphi"));
    if (width <= 0) element.fail("deltaphi must be above 0");
    if (width >= 1 - turn_tolerance) return std::nullopt;
    return model::Wedge{2 * pi<> * (start - std::floor(start)), 2 * pi<> * width};
  }

  Element element;

 private:
  Defines& defines_;
  double unit_;
};

model::Shape read_box(Dimensions const& box) {
  box.element.expect_attributes({"name", "lunit", "aunit", "x", "y", "z"});
  return model::Box{{box.positive("x") / 2, box.positive("y") / 2, box.positive("z") / 2}};
}

model::Shape read_tube(Dimensions const& tube) {
  tube.element.expect_attributes(
      {"name", "lunit", "aunit", "rmin", "rmax", "z", "startphi", "deltaphi"});
  auto const [inner, outer] = tube.radii("rmin", "rmax");
  if (inner == outer) tube.element.fail("rmax must be above rmin");
  return model::Cone{tube.positive("z") / 2, inner, outer, inner, outer, tube.wedge()};
}

model::Shape read_cone(Dimensions const& cone) {
  cone.element.expect_attributes(
      {"name", "lunit", "aunit", "rmin1", "rmax1", "rmin2", "rmax2", "z", "startphi", "deltaphi"});
  auto const [inner_low, outer_low] = cone.radii("rmin1", "rmax1");
  auto const [inner_high, outer_high] = cone.radii("rmin2", "rmax2");
  if (inner_low == outer_low && inner_high == outer_high) {
    cone.element.fail("rmax must be above rmin at one end at least");
  }
  return model::Cone{
      cone.positive("z") / 2, inner_low, outer_low, inner_high, outer_high, cone.wedge()};
}

/// One end of a trd or trap, by its full lengths.
struct Trapezoid {
  Vec3d center{};
  double height = 0;
  double low_width = 0;
  double high_width = 0;
  double shear = 0;  ///< dx/dy of the line that joins the middles of its two edges along x.
};

model::Hexahedron join(Element source, Trapezoid const& bottom, Trapezoid const& top) {
  if (bottom.height + top.height == 0 ||
      bottom.low_width + bottom.high_width + top.low_width + top.high_width == 0) {
    source.fail("it has no volume: its lengths along x or along y are all 0");
  }
  model::Hexahedron solid;
  for (int corner = 0; corner < 8; ++corner) {
    Trapezoid const& end = corner & 4 ? top : bottom;
    double const y = (corner & 2 ? 0.5 : -0.5) * end.height;
    double const x = (corner & 1 ? 0.5 : -0.5) * (corner & 2 ? end.high_width : end.low_width);
    solid.corners[corner] = end.center + Vec3d{x + end.shear * y, y, 0};
  }
  return solid;
}

model::Shape read_trd(Dimensions const& trd) {
  trd.element.expect_attributes({"name", "lunit", "aunit", "x1", "x2", "y1", "y2", "z"});
  Vec3d const top{0, 0, trd.positive("z") / 2};
  return join(trd.element, {-top, trd.size("y1"), trd.size("x1"), trd.size("x1")},
              {top, trd.size("y2"), trd.size("x2"), trd.size("x2")});
}

model::Shape read_trap(Dimensions const& trap) {
  trap.element.expect_attributes({"name", "lunit", "aunit", "z", "theta", "phi", "y1", "x1", "x2",
                                  "alpha1", "y2", "x3", "x4", "alpha2"});
  double const tilt = trap.slope("theta");
  auto const azimuth = sincos(trap.angle("phi"));
  Vec3d const top = trap.positive("z") / 2 * Vec3d{tilt * azimuth.cos, tilt * azimuth.sin, 1};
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

model::Shape read_polycone(Dimensions const& polycone) {
  polycone.element.expect_attributes({"name", "lunit", "aunit", "startphi", "deltaphi"});
  std::vector<model::Corner> outline;
  std::vector<model::Corner> bore;
  bool rises = false;
  bool falls = false;
  bool has_volume = false;
  for (Element const child : polycone.element.children()) {
    if (child.tag() != "zplane") child.refuse();
    child.expect_attributes({"z", "rmin", "rmax"});
    double const z = polycone.of(child).coordinate("z");
    auto const [inner, outer] = polycone.of(child).radii("rmin", "rmax");
    if (!outline.empty()) {
      double const step = z - outline.back().z;
      rises |= step > 0;
      falls |= step < 0;
      if (rises && falls) child.fail("the planes must be in order of z");
      if (step == 0 && (inner > outline.back().r || outer < bore.back().r)) {
        child.fail("the sections that meet at this z do not touch");
      }
      has_volume |= step != 0 && (outer > inner || outline.back().r > bore.back().r);
    }
    outline.push_back({outer, z});
    bore.push_back({inner, z});
  }
  if (!has_volume) polycone.element.fail("it has no volume: it needs two planes at different z");
  outline.insert(outline.end(), bore.rbegin(), bore.rend());
  // Geant4 takes a polycone of no width, unlike a tube, as a full turn.
  return model::Polycone{std::move(outline),
                         polycone.angle("deltaphi") > 0 ? polycone.wedge() : std::nullopt};
}

struct Reader {
  std::string_view tag;
  model::Shape (*read)(Dimensions const&);
};

constexpr Reader readers[] = {{"box", read_box}, {"tube", read_tube}, {"cone", read_cone},
                              {"trd", read_trd}, {"trap", read_trap}, {"polycone", read_polycone}};

}  // namespace

model::Shape read_primitive(Element element, Defines& defines) {
  auto const reader = std::ranges::find(readers, element.tag(), &Reader::tag);
  if (reader == std::end(readers)) element.fail("this version does not support this kind of solid");
  return reader->read(Dimensions(element, defines));
}

}  // namespace shower::gdml
