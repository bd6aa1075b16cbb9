// Each solid's tag against a statement of its shape that shares nothing with the reader.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/units.hpp"
#include "geometry/tests/samples.hpp"
#include "io/tests/gdml_fixture.hpp"

namespace shower {
namespace {

using std::abs;
using std::hypot;
using std::lerp;

/// Whether a point, in cm, is in a solid.
using Statement = std::function<bool(double x, double y, double z)>;

constexpr double degree = pi<> / 180;

/// The solid `s`, in cm and degrees.
std::string solid_tag(std::string_view tag, std::string_view attributes,
                      std::string_view content = "") {
  return fmt::format(R"(<{0} name="s" lunit="cm" aunit="deg" {1}>{2}</{0}>)", tag, attributes,
                     content);
}

/// From the z, rmin and rmax of each.
std::string zplanes(std::vector<Vec3d> const& planes) {
  std::string text;
  for (auto const [z, inner, outer] : planes) {
    text += fmt::format(R"(<zplane z="{}" rmin="{}" rmax="{}"/>)", z, inner, outer);
  }
  return text;
}

/// Elements whose attributes `first` and `second` are those of each point.
std::string point_tags(std::string_view tag, char first, char second,
                       std::vector<model::Point2> const& points) {
  std::string text;
  for (auto const [a, b] : points) {
    text += fmt::format(R"(<{} {}="{}" {}="{}"/>)", tag, first, a, second, b);
  }
  return text;
}

std::string arb8_tag(std::vector<model::Point2> const& vertices) {
  std::string text = R"(dz="4")";
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    text += fmt::format(R"( v{0}x="{1}" v{0}y="{2}")", i + 1, vertices[i].x, vertices[i].y);
  }
  return solid_tag("arb8", text);
}

/// The corners v0 to v7 of the cube from 0 to 4 cm. Bits 0, 1 and 2 stand for x, y and z.
std::string cube_corners() {
  std::string text;
  for (int i = 0; i < 8; ++i) {
    text += fmt::format(R"(<position name="v{}" x="{}" y="{}" z="{}" unit="cm"/>)", i, 4 * (i & 1),
                        2 * (i & 2), i & 4);
  }
  return text;
}

/// Each facet is written as the digits of its corners.
std::string tessellated_tag(std::vector<std::string_view> const& facets,
                            std::string_view attributes = "") {
  std::string text = R"(<tessellated name="s">)";
  for (std::string_view const facet : facets) {
    text += facet.size() == 3 ? "<triangular" : "<quadrangular";
    for (std::size_t i = 0; i < facet.size(); ++i) {
      text += fmt::format(R"( vertex{}="v{}")", i + 1, facet[i]);
    }
    text += fmt::format(" {}/>", attributes);
  }
  return text + "</tessellated>";
}

bool between(double low, double value, double high) { return low <= value && value < high; }

/// In degrees from `start`, from 0 to 360.
double azimuth_from(double start, double x, double y) {
  return std::fmod(std::atan2(y, x) / degree - start + 1080, 360);
}

bool in_cube(double x, double y, double z) {
  return between(0, x, 4) && between(0, y, 4) && between(0, z, 4);
}

bool in_corner(double x, double y, double z) { return std::min({x, y, z}) > 0 && x + y + z < 4; }

/// Each crossing pushes a track 1e-9 cm off its line, so a point stands for its surroundings.
bool holds_near(Statement const& statement, Vec3d point, bool inside) {
  for (int i = 0; i < 8; ++i) {
    auto const shift = [i](int bit) { return i & bit ? 1e-8 : -1e-8; };
    if (statement(point.x + shift(1), point.y + shift(2), point.z + shift(4)) == inside)
      return true;
  }
  return false;
}

class GdmlSolids : public Gdml {
 protected:
  /// Checks every segment of many rays, to 10 nm of its ends. Some run through the lattice on
  /// which the corners lie, a hair's breadth from the faces and edges.
  void expect_shape(std::string const& solids, Statement const& statement,
                    std::string const& defines = cube_corners()) {
    Geometry const geometry(read({.defines = defines, .solids = solids}));
    Dice dice;
    int crossings = 0;
    for (int i = 0; i < 1500; ++i) {
      Ray const ray = i % 3 == 0
                          ? Ray{dice.lattice_point(5) + dice.point(1e-4), dice.lattice_direction()}
                          : Ray{dice.point(5), dice.direction()};
      double start = 0;
      for (auto const [index, length] : trace(geometry, ray.position, ray.direction)) {
        for (double const way : {1e-6, dice.uniform(0, std::min(length, 10.0)), length - 1e-6}) {
          ASSERT_TRUE(
              length < 1e-5 ||
              holds_near(statement, along(ray.position, start + way, ray.direction), index == 0))
              << solids << " from " << ray.position << " along " << ray.direction;
        }
        start += length;
        crossings += index == 0;
      }
    }
    EXPECT_GT(crossings, 30) << solids;
  }

  void expect_errors(std::vector<std::pair<std::string, std::string>> const& cases) {
    for (auto const& [solid, cause] : cases) {
      std::string const message = error({.defines = cube_corners(), .solids = solid});
      EXPECT_TRUE(says(message, "a.gdml:5: <"));
      EXPECT_TRUE(says(message, "'s': " + cause));
    }
  }
};

TEST_F(GdmlSolids, BuildsSolidsWithFlatFaces) {
  expect_shape(solid_tag("box", R"(x="4" y="6" z="8")"),
               [](double x, double y, double z) { return abs(x) < 2 && abs(y) < 3 && abs(z) < 4; });
  expect_shape(solid_tag("para", R"(x="4" y="6" z="8" alpha="20" theta="30" phi="70")"),
               [](double x, double y, double z) {
                 double const drift = z * std::tan(30 * degree);
                 y -= drift * std::sin(70 * degree);
                 x -= drift * std::cos(70 * degree) + y * std::tan(20 * degree);
                 return abs(x) < 2 && abs(y) < 3 && abs(z) < 4;
               });
  expect_shape(solid_tag("trap", R"(z="8" theta="45" phi="-90" y1="4" x1="2" x2="4" alpha1="45" )"
                                 R"(y2="8" x3="4" x4="8" alpha2="45")"),
               [](double x, double y, double z) {
                 double const size = 1.5 + z / 8;
                 y += z;
                 return abs(z) < 4 && abs(y) < 2 * size && abs(x - y) < 1.5 * size + y / 4;
               });
  expect_shape(R"(<tet name="s" vertex1="v0" vertex2="v1" vertex3="v2" vertex4="v4"/>)", in_corner);
  expect_shape(R"(<tet name="s" vertex1="v2" vertex2="v1" vertex3="v0" vertex4="v4"/>)", in_corner);
}

TEST_F(GdmlSolids, BuildsATrdWithAnyOfItsWidthsZero) {
  for (int zeros = 0; zeros < 16; ++zeros) {
    double const x1 = zeros & 1 ? 0 : 8;
    double const x2 = zeros & 2 ? 0 : 4;
    double const y1 = zeros & 4 ? 0 : 6;
    double const y2 = zeros & 8 ? 0 : 10;
    std::string const trd =
        solid_tag("trd", fmt::format(R"(x1="{}" x2="{}" y1="{}" y2="{}" z="8")", x1, x2, y1, y2));
    if (x1 + x2 == 0 || y1 + y2 == 0) {
      expect_errors({{trd, "it has no volume"}});
      continue;
    }
    expect_shape(trd, [=](double x, double y, double z) {
      double const t = (z + 4) / 8;
      return abs(z) < 4 && abs(2 * x) < lerp(x1, x2, t) && abs(2 * y) < lerp(y1, y2, t);
    });
  }
}

TEST_F(GdmlSolids, BuildsAnArb8TwistedOrFlatInEitherSense) {
  using Vertices = std::vector<model::Point2>;
  for (Vertices vertices :
       {Vertices{{-4, -4}, {-4, 4}, {4, 4}, {4, -4}, {-2, -3}, {-2, 1}, {3, 1}, {3, -3}},
        Vertices{{-4, -4}, {-4, 4}, {4, 4}, {4, -4}, {-4, -1}, {-1, 4}, {4, 1}, {1, -4}},
        Vertices{{-4, -4}, {-4, 4}, {4, 4}, {4, -4}, {-3, -2}, {0, 4}, {0, 4}, {3, -4}},
        Vertices{{-4, -1}, {-4, -1}, {4, 1}, {4, 1}, {-4, -4}, {-4, 4}, {4, 4}, {4, -4}},
        Vertices{{-4, -4}, {-3, 4}, {4, 3}, {4, -4}, {1, 1}, {1, 1}, {1, 1}, {1, 1}}}) {
    Statement const statement = [v = vertices](double x, double y, double z) {
      auto const corner = [&](int i) {
        double const t = (z + 4) / 8;
        return Vec3d{lerp(v[i].x, v[i + 4].x, t) - x, lerp(v[i].y, v[i + 4].y, t) - y, 0};
      };
      return abs(z) < 4 && std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int i) {
               return cross(corner(i), corner((i + 1) % 4)).z < 0;
             });
    };
    expect_shape(arb8_tag(vertices), statement);
    std::reverse(vertices.begin(), vertices.begin() + 4);
    std::reverse(vertices.begin() + 4, vertices.end());
    expect_shape(arb8_tag(vertices), statement);
  }
}

TEST_F(GdmlSolids, CutsEveryRoundSolidToItsRangeOfAzimuth) {
  struct Round {
    char const* tag;
    char const* attributes;
    std::string content;
    std::function<bool(double r, double z)> statement;
  };
  Round const solids[] = {
      {"tube", R"(rmin="2" rmax="5" z="8")", "",
       [](double r, double z) { return between(2, r, 5) && abs(z) < 4; }},
      {"cutTube", R"(rmax="5" z="8")", "", [](double r, double z) { return r < 5 && abs(z) < 4; }},
      {"cone", R"(rmin1="0" rmax1="6" rmin2="2" rmax2="2" z="8")", "",
       [](double r, double z) { return between(1 + z / 4, r, 4 - z / 2) && abs(z) < 4; }},
      {"torus", R"(rmin="1" rmax="2" rtor="3")", "",
       [](double r, double z) { return between(1, hypot(r - 3, z), 2); }},
      {"sphere", R"(rmin="2" rmax="6" starttheta="45" deltatheta="90")", "",
       [](double r, double z) { return between(2, hypot(r, z), 6) && abs(z) < r; }},
      {"sphere", R"(rmax="5" starttheta="90" deltatheta="180")", "",
       [](double r, double z) { return hypot(r, z) < 5 && z < 0; }},
      {"polycone", "", zplanes({{-4, 0, 2}, {0, 0, 6}, {4, 0, 2}}),
       [](double r, double z) { return r < 6 - abs(z) && abs(z) < 4; }},
      {"genericPolycone", "", point_tags("rzpoint", 'r', 'z', {{0, 0}, {3, 3}, {6, 0}, {3, -3}}),
       [](double r, double z) { return abs(r - 3) + abs(z) < 3; }}};
  for (Round const& solid : solids) {
    for (model::Wedge const wedge :
         {model::Wedge{0, 360}, {25, 400}, {-45, 90}, {90, 180}, {-400, 250}}) {
      expect_shape(solid_tag(solid.tag,
                             fmt::format(R"({} startphi="{}" deltaphi="{}")", solid.attributes,
                                         wedge.start, wedge.width),
                             solid.content),
                   [&](double x, double y, double z) {
                     return solid.statement(hypot(x, y), z) &&
                            azimuth_from(wedge.start, x, y) < wedge.width;
                   });
    }
  }
}

TEST_F(GdmlSolids, BuildsQuadrics) {
  expect_shape(solid_tag("orb", R"(r="5")"),
               [](double x, double y, double z) { return hypot(x, y, z) < 5; });
  expect_shape(solid_tag("eltube", R"(dx="5" dy="2" dz="3")"),
               [](double x, double y, double z) { return hypot(x / 5, y / 2) < 1 && abs(z) < 3; });
  expect_shape(solid_tag("ellipsoid", R"(ax="5" by="3" cz="4")"),
               [](double x, double y, double z) { return hypot(x / 5, y / 3, z / 4) < 1; });
  expect_shape(solid_tag("ellipsoid", R"(ax="5" by="3" cz="4" zcut1="-2")"),
               [](double x, double y, double z) {
                 return hypot(x / 5, y / 3, z / 4) < 1 && abs(z + 1) < 1;
               });
  for (double const cut : {2, 9}) {
    expect_shape(solid_tag("elcone", fmt::format(R"(dx="1" dy="0.5" zmax="3" zcut="{}")", cut)),
                 [cut](double x, double y, double z) {
                   return hypot(x, 2 * y) < 3 - z && abs(z) < std::min(cut, 3.0);
                 });
  }
  expect_shape(
      solid_tag("paraboloid", R"(rlo="1" rhi="5" dz="4")"),
      [](double x, double y, double z) { return x * x + y * y < 13 + 3 * z && abs(z) < 4; });
  for (double const waist : {0, 1}) {
    expect_shape(
        solid_tag("hype", fmt::format(R"(rmin="{}" rmax="3" inst="30" outst="-45" z="8")", waist)),
        [waist](double x, double y, double z) {
          return between(waist * waist + z * z / 3, x * x + y * y, 9 + z * z) && abs(z) < 4;
        });
  }
  expect_shape(solid_tag("cutTube", R"(rmin="1" rmax="4" z="8" deltaphi="360" lowX="1" lowZ="-2" )"
                                    R"(highY="-1" highZ="4")"),
               [](double x, double y, double z) {
                 return between(1, hypot(x, y), 4) && between(x / 2 - 4, z, 4 + y / 4);
               });
}

TEST_F(GdmlSolids, BuildsAStackOfPlanesInEitherOrder) {
  // The bore closes, at a step and at a point; the wall thins to nothing; a section is empty.
  using Planes = std::vector<Vec3d>;
  for (Planes planes :
       {Planes{{-4, 3, 5}, {0, 3, 5}, {0, 0, 4}, {4, 0, 2}},
        Planes{{-4, 4, 6}, {0, 0, 3}, {4, 2, 5}}, Planes{{-4, 1, 6}, {0, 3, 3}, {4, 0, 5}},
        Planes{{-4, 0, 6}, {-1, 0, 0}, {1, 0, 0}, {4, 0, 6}, {4, 1, 2}}}) {
    auto const holds = [planes](double r, double z) {
      auto const high = std::ranges::upper_bound(planes, z, {}, &Vec3d::x);
      if (high == planes.begin() || high == planes.end()) return false;
      Vec3d const low = high[-1];
      double const t = (z - low.x) / (high->x - low.x);
      return between(lerp(low.y, high->y, t), r, lerp(low.z, high->z, t));
    };
    for (int order = 0; order < 2; ++order) {
      expect_shape(solid_tag("polycone", "", zplanes(planes)),
                   [&](double x, double y, double z) { return holds(hypot(x, y), z); });
      expect_shape(
          solid_tag("polyhedra", R"(numsides="4" startphi="45")", zplanes(planes)),
          [&](double x, double y, double z) { return holds(std::max(abs(x), abs(y)), z); });
      std::ranges::reverse(planes);
    }
  }
}

TEST_F(GdmlSolids, BuildsAStackOfPlanesThatTurnsBack) {
  // The outer wall hangs over: it comes down to z = 0 before it goes on up.
  expect_shape(solid_tag("polycone", "", zplanes({{-4, 0, 2}, {2, 0, 2}, {0, 0, 6}, {4, 0, 6}})),
               [](double x, double y, double z) {
                 double const r = hypot(x, y);
                 return abs(z) < 4 && (r < 2 || (r < 6 && z > 3 - r / 2));
               });
}

TEST_F(GdmlSolids, BuildsPolyhedraOfFewSidesFromAnyStart) {
  for (int sides = 1; sides <= 6; ++sides) {
    for (model::Wedge const span : {model::Wedge{-20, 100}, {200, 290}, {37, 360}}) {
      std::string const attributes = fmt::format(R"(numsides="{}" startphi="{}" deltaphi="{}")",
                                                 sides, span.start, span.width);
      std::string const stack =
          solid_tag("polyhedra", attributes, zplanes({{-4, 1, 4}, {4, 1, 4}}));
      double const step = span.width / sides;
      if (step >= 180) {
        expect_errors({{stack, "each side must span less than 180 degrees"}});
        continue;
      }
      auto const prism = [=](double to_side) {
        return [=](double x, double y, double z) {
          double const angle = azimuth_from(span.start, x, y);
          double const r = hypot(x, y) * std::cos((std::fmod(angle, step) - step / 2) * degree);
          return angle < span.width && between(to_side, r, 4 * to_side) && abs(z) < 4;
        };
      };
      // A plane's radii reach to the sides, and a point's to the corners.
      expect_shape(stack, prism(1));
      expect_shape(solid_tag("genericPolyhedra", attributes,
                             point_tags("rzpoint", 'r', 'z', {{1, -4}, {4, -4}, {4, 4}, {1, 4}})),
                   prism(std::cos(step / 2 * degree)));
    }
  }
}

TEST_F(GdmlSolids, BuildsAnExtrusionInEitherSense) {
  std::vector<model::Point2> outline{{-4, -4}, {0, -4}, {4, -4}, {4, 0}, {0, 0}, {0, 4}, {-4, 4}};
  for (int sense = 0; sense < 2; ++sense) {
    expect_shape(solid_tag("xtru", "",
                           point_tags("twoDimVertex", 'x', 'y', outline) +
                               R"(<section zOrder="0" zPosition="-4"/><section zPosition="0"/>)"
                               R"(<section zPosition="4" xOffset="2" scalingFactor="0.5"/>)"),
                 [](double x, double y, double z) {
                   double const rise = std::max(z, 0.0);
                   x -= rise / 2;
                   return abs(z) < 4 && std::max(abs(x), abs(y)) < 4 - rise / 2 && (x < 0 || y < 0);
                 });
    std::ranges::reverse(outline);
  }
}

TEST_F(GdmlSolids, BuildsAMeshWhicheverWayItsFacetsFace) {
  expect_shape(tessellated_tag({"021", "014", "042", "124"}), in_corner);
  expect_shape(tessellated_tag({"012", "014", "042", "142"}), in_corner);
  expect_shape(tessellated_tag({"0231", "4576", "0154", "2673", "0462", "137", "175"}), in_cube);
}

TEST_F(GdmlSolids, ReadsAFacetInItsOwnUnitAndRelativeToItsFirstVertex) {
  std::string const corners =
      R"(<position name="v0"/><position name="v1" x="4"/>)"
      R"(<position name="v2" y="4"/><position name="v4" z="4"/>)"
      R"(<position name="v5" x="-4" y="4"/><position name="v6" x="-4" z="4"/>)";
  expect_shape(tessellated_tag({"021", "014", "042", "156"}, R"(type="RELATIVE" lunit="cm")"),
               in_corner, corners);
}

TEST_F(GdmlSolids, ClosesTheHolesAndCracksOfAMesh) {
  std::string const open = tessellated_tag({"0231", "0154", "2673", "0462", "1375"});
  EXPECT_TRUE(says(warning({.defines = cube_corners(), .solids = open}),
                   "a.gdml:5: <tessellated> 's': its surface is not closed"));
  expect_shape(open, in_cube);

  // v8 is v7 but for rounding, and v9 lies on the edge from v4 to v5.
  std::string const corners = cube_corners() +
                              R"(<position name="v8" x="40" y="40.000000001" z="40"/>)"
                              R"(<position name="v9" x="10" z="40"/>)";
  std::string const cracked =
      tessellated_tag({"0231", "496", "9586", "0154", "2673", "0462", "1375"});
  EXPECT_EQ(warning({.defines = corners, .solids = cracked}), "");
  expect_shape(cracked, in_cube, corners);
}

TEST_F(GdmlSolids, ScalesReflectsAndUnitesASolid) {
  std::string const tet = R"(<tet name="t" vertex1="v0" vertex2="v1" vertex3="v2" vertex4="v4"/>)";
  expect_shape(tet + R"(<scaledSolid name="s"><solidref ref="t"/><scale x="2" y="0.5" z="1.5"/>)"
                     "</scaledSolid>",
               [](double x, double y, double z) { return in_corner(x / 2, 2 * y, z / 1.5); });
  expect_shape(tet + solid_tag("reflectedSolid", R"(solid="t" sz="-1" dz="1")"),
               [](double x, double y, double z) { return in_corner(x, y, 1 - z); });
  // The point is mirrored, turned and shifted, not the solid.
  expect_shape(tet + solid_tag("reflectedSolid", R"(solid="t" sz="-1" rz="90" dx="1" dy="2")"),
               [](double x, double y, double z) { return in_corner(1 - y, 2 + x, -z); });
  expect_shape(tet + R"(<multiUnion name="s"><multiUnionNode><solid ref="t"/></multiUnionNode>)"
                     R"(<multiUnionNode><solid ref="t"/><rotation z="pi/2"/></multiUnionNode>)"
                     R"(<multiUnionNode><solid ref="t"/><position z="-30"/></multiUnionNode>)"
                     "</multiUnion>",
               [](double x, double y, double z) {
                 return in_corner(x, y, z) || in_corner(y, -x, z) || in_corner(x, y, z + 3);
               });
}

TEST_F(GdmlSolids, WarnsOfAConeWhoseRadiiMeetOrCross) {
  std::string const crossed =
      solid_tag("cone", R"(rmin1="4" rmax1="2" rmin2="0" rmax2="6" z="8" deltaphi="360")");
  EXPECT_TRUE(says(warning({.solids = crossed}), "a.gdml:5: <cone> 's': rmin exceeds rmax"));
  expect_shape(crossed, [](double x, double y, double z) {
    return between(2 - z / 2, hypot(x, y), 4 + z / 2) && abs(z) < 4;
  });
  File const empty{.solids = solid_tag(
                       "cone", R"(rmin1="2" rmax1="2" rmin2="3" rmax2="3" z="8" deltaphi="360")")};
  EXPECT_TRUE(says(warning(empty), "<cone> 's': it has no volume"));
  EXPECT_EQ(along_x(empty), "world 60");
}

TEST_F(GdmlSolids, RefusesTwistedAndUnknownSolidsEvenAsOperands) {
  for (char const* const tag :
       {"twistedbox", "twistedtrd", "twistedtrap", "twistedtubs", "Box", "halfspace"}) {
    std::string const solid = fmt::format(R"(<{} name="t" x="1" y="1" z="1"/>)", tag);
    EXPECT_TRUE(says(error({.solids = solid + "\n" + boolean("subtraction", "s", "hall", "t")}),
                     fmt::format("a.gdml:5: <{}> 't': this version does not support", tag)));
  }
}

TEST_F(GdmlSolids, NamesTheLineAndCauseOfABadDimension) {
  expect_errors({
      {solid_tag("para", R"(x="1" y="1" z="1" alpha="90")"), "alpha must not be a right angle"},
      {solid_tag("trap", R"(z="1" y1="-1")"), "y1 must not be negative"},
      {R"(<tet name="s" vertex1="v0" vertex2="v1" vertex3="v2" vertex4="v3"/>)",
       "it has no volume"},
      {solid_tag("para", R"(x="1e-320" y="2" z="3")"), "it has no volume"},
      {solid_tag("orb", ""), "r must be above 0"},
      {solid_tag("sphere", R"(rmax="1" deltaphi="9")"), "deltatheta must be above 0"},
      {solid_tag("sphere", R"(rmax="1" starttheta="-1")"), "starttheta must be at least 0"},
      {solid_tag("torus", R"(rmax="2" rtor="1" deltaphi="9")"), "rmax must not exceed rtor"},
      {solid_tag("cutTube", R"(rmax="1" z="1" lowZ="1")"), "lowZ must be below 0"},
      {solid_tag("eltube", R"(dx="1" dz="1")"), "dy must be above 0"},
      {solid_tag("ellipsoid", R"(ax="1" by="1" cz="1" zcut1="1")"), "nothing of it lies above"},
      {solid_tag("elcone", R"(dx="1" zmax="1" zcut="1")"), "the slopes dx and dy must be"},
      {solid_tag("paraboloid", R"(rlo="2" rhi="1" dz="1")"), "rhi must be above rlo"},
      {solid_tag("hype", R"(rmin="1" rmax="1" z="1")"), "rmax must be above rmin"},
      {solid_tag("reflectedSolid", R"(solid="hall" sx="2")"), "sx, sy and sz must each be 1 or -1"},
      {R"(<scaledSolid name="s"><solidref ref="hall"/><scale x="0"/></scaledSolid>)",
       "the size of each scale factor"},
      {R"(<scaledSolid name="s"/>)", "it needs a <solidref>"},
      {R"(<multiUnion name="s"/>)", "it needs a <multiUnionNode>"},
  });
}

TEST_F(GdmlSolids, NamesTheLineAndCauseOfABadOutline) {
  std::string const triangle = point_tags("twoDimVertex", 'x', 'y', {{0, 0}, {1, 0}, {0, 1}});
  expect_errors({
      {arb8_tag({}), "it has no volume"},
      {arb8_tag({{0, 0}, {0, 4}, {1, 1}, {4, 0}}), "its sections must be convex"},
      {solid_tag("polycone", "", zplanes({{0, 2, 1}})), "rmin must not exceed rmax"},
      {solid_tag("polycone", "", zplanes({{0, 0, 1}, {0, 2, 3}})), "the sections that meet"},
      {solid_tag("polycone", "", zplanes({{0, 0, 1}, {2, 0, 3}, {1, 0, 5}})),
       "the planes must be in order of z"},
      {solid_tag("polyhedra", R"(numsides="4.5")"), "numsides must be a whole number"},
      {solid_tag("genericPolycone", "",
                 point_tags("rzpoint", 'r', 'z', {{1, 0}, {2, 1}, {2, 0}, {1, 2}})),
       "its outline crosses itself"},
      {solid_tag("genericPolyhedra", R"(numsides="3")"), "its outline needs at least 3 corners"},
      {solid_tag("xtru", "", triangle + "<section/>"), "it needs at least 2 sections"},
      {solid_tag("xtru", "", triangle + "<section/><section/>"), "zPosition must rise"},
      {solid_tag("xtru", "", R"(<section scalingFactor="0"/>)"), "scalingFactor must be from"},
      {tessellated_tag({"012"}), "its facets enclose no volume"},
  });
}

TEST_F(GdmlSolids, FindsTheOneCrossingOfALongOutline) {
  std::vector<model::Point2> ring;
  for (int i = 0; i < 360; ++i) ring.push_back({9 + std::cos(i * degree), std::sin(i * degree)});
  auto const polycone = [&ring] {
    return solid_tag("genericPolycone", "", point_tags("rzpoint", 'r', 'z', ring));
  };
  EXPECT_EQ(error({.solids = polycone()}), "no error");
  for (int i = 1; i < 358; i += 11) {
    std::swap(ring[i], ring[i + 1]);
    expect_errors({{polycone(),
                    fmt::format("its outline crosses itself, at the edges after corners {} and {}",
                                i, i + 2)}});
    std::swap(ring[i], ring[i + 1]);
  }
}

TEST_F(GdmlSolids, LimitsTheWorkThatOutlinesAskFor) {
  auto const repeated = [this](std::string const& solid) {
    return error({.defines = R"(<variable name="i" value="1"/>)",
                  .solids = R"(<loop for="i" to="450" step="1">)" + solid + "</loop>"});
  };
  // Every tooth of a saw lies beside every other.
  std::vector<model::Point2> saw{{1000, -1}, {0, -1}};
  for (int i = 0; i <= 1000; ++i) saw.push_back({1.0 * i, 1.0 * (i % 2)});
  std::string sections;
  for (int i = 0; i < 200; ++i) sections += fmt::format(R"(<section zPosition="{}"/>)", i);

  std::string const faces = "more than the limit of 16000000 faces";
  EXPECT_TRUE(
      says(repeated(solid_tag("polyhedra", R"(numsides="10000")", zplanes({{0, 1, 2}, {1, 1, 2}}))),
           faces));
  EXPECT_TRUE(
      says(repeated(solid_tag("xtru", "", point_tags("twoDimVertex", 'x', 'y', saw) + sections)),
           faces));
  EXPECT_TRUE(says(repeated(solid_tag("genericPolycone", "", point_tags("rzpoint", 'r', 'z', saw))),
                   "more than the limit of 100000000 pairs of edges"));
}

}  // namespace
}  // namespace shower
