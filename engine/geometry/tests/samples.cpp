#include "geometry/tests/samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "core/units.hpp"

namespace shower {
namespace {

using model::Box;
using model::Cone;
using model::Extrusion;
using model::Polycone;
using model::Polyhedra;
using model::Sphere;
using model::Torus;
using model::Wedge;
using enum model::Operation;

/// Between two rectangles, the upper of which is moved by `tilt` and the lower by its opposite.
model::Hexahedron frustum(Vec3d low, Vec3d high, Vec3d tilt = {0, 0, 0}, double shear = 0) {
  model::Hexahedron solid;
  for (int i = 0; i < 8; ++i) {
    Vec3d const half = i & 4 ? high : low;
    double const y = i & 2 ? half.y : -half.y;
    solid.corners[i] =
        Vec3d{(i & 1 ? half.x : -half.x) + shear * y, y, half.z} + (i & 4 ? tilt : -tilt);
  }
  return solid;
}

Cone tube(double half_z, double inner, double outer, std::optional<Wedge> wedge = {}) {
  return {half_z, inner, outer, inner, outer, wedge};
}

struct Term {
  model::Operation operation;
  model::Shape shape;
  model::Transform transform;
};

/// A shape, and operations that are applied to it in turn.
SampleSolid sample(std::string name, model::Shape shape, std::vector<Term> const& terms = {}) {
  model::Detector detector;
  for (auto const& [operation, other, transform] : terms) {
    std::size_t const first = add_solid(detector, shape);
    shape = model::Boolean{operation, {first, {}}, {add_solid(detector, other), transform}};
  }
  add_volume(detector, shape);
  return {std::move(name), detector};
}

/// A box less a turned union less a tube: complements nest, and the second operand is the deeper.
SampleSolid nested_boolean() {
  Dice dice;
  model::Detector detector;
  std::size_t const bar = add_solid(detector, Box{{6, 2, 1}});
  std::size_t const rod = add_solid(detector, tube(7, 0, 1.5));
  std::size_t const joined = add_solid(
      detector,
      model::Boolean{unite, {bar, shifted({0, 1, 0})}, {bar, {dice.rotation(), {1, 0, 0}}}});
  std::size_t const pierced =
      add_solid(detector, model::Boolean{subtract, {joined, {}}, {rod, shifted({1, 0, 0})}});
  std::size_t const block = add_solid(detector, Box{{4, 4, 4}});
  add_volume(detector, model::Boolean{subtract,
                                      {block, {dice.rotation(), {0.5, 0, 0}}},
                                      {pierced, {dice.rotation(), {0, 0.5, 0}}}});
  return {"nested_boolean", detector};
}

/// The union of some placed, and perhaps scaled, copies of the solid of a sample.
SampleSolid compound(std::string name, SampleSolid const& original,
                     std::vector<model::Operand> parts) {
  model::Detector detector{{}, original.detector.solids, {}};
  for (model::Operand& part : parts) part.solid = detector.solids.size() - 1;
  add_volume(detector, model::Compound{std::move(parts)});
  return {std::move(name), detector};
}

/// Between z = -4 and `top`.
model::QuadricSolid slice_of(std::vector<model::Quadric> surfaces, double top = 4,
                             std::optional<Wedge> wedge = {}) {
  surfaces.push_back({{0, 0, 0}, {0, 0, -1}, -4});
  surfaces.push_back({{0, 0, 0}, {0, 0, 1}, -top});
  return {std::move(surfaces), {-7, -7, -4}, {7, 7, top}, wedge};
}

/// The surfaces of some hexahedra. The two triangles of each face turn opposite ways.
model::Mesh mesh_of(std::vector<model::Hexahedron> const& shells) {
  constexpr int faces[6][4] = {{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1},
                               {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}};
  model::Mesh mesh;
  for (auto const& [corners] : shells) {
    for (auto const& [a, b, c, d] : faces) {
      mesh.triangles.push_back({corners[a], corners[b], corners[c]});
      mesh.triangles.push_back({corners[a], corners[d], corners[c]});
    }
  }
  return mesh;
}

model::Mesh octahedron() {
  model::Mesh mesh;
  for (int i = 0; i < 8; ++i) {
    mesh.triangles.push_back({Vec3d{i & 1 ? 5.0 : -5.0, 0, 0}, Vec3d{0, i & 2 ? 5.0 : -5.0, 0},
                              Vec3d{0, 0, i & 4 ? 5.0 : -5.0}});
  }
  return mesh;
}

}  // namespace

double Dice::uniform(double low, double high) {
  Rng rng(1, 0, stream_);
  return std::lerp(low, high, uniform4<double>(rng).a);
}

Vec3d Dice::point(double reach) {
  return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)};
}

Vec3d Dice::lattice_point(double reach) {
  auto const [x, y, z] = point(reach);
  return {std::round(x), std::round(y), std::round(z)};
}

Vec3d Dice::direction() {
  Vec3d const vector = point(1);
  return norm(vector) < 1 ? unit(vector) : direction();
}

Vec3d Dice::lattice_direction() {
  Vec3d const vector = lattice_point(uniform(0.5, 2));
  return norm(vector) > 0 ? unit(vector) : lattice_direction();
}

Matrix3<double> Dice::rotation() {
  Vec3d const x = direction();
  Vec3d const y = unit(cross(x, direction()));
  return {x, y, cross(x, y)};
}

model::Transform shifted(Vec3d translation) { return {{}, translation}; }

std::size_t add_solid(model::Detector& detector, model::Shape shape) {
  detector.solids.push_back({"solid", std::move(shape)});
  return detector.solids.size() - 1;
}

std::size_t add_volume(model::Detector& detector, model::Shape shape,
                       std::vector<model::Placement> daughters) {
  detector.volumes.push_back(
      {"volume", add_solid(detector, std::move(shape)), 0, {}, std::move(daughters)});
  return detector.volumes.size() - 1;
}

std::vector<SampleSolid> sample_solids() {
  Dice dice;
  Wedge const narrow{0.3, 1.2};
  Wedge const half{pi<> / 2, pi<>};
  Wedge const wide{5, 4.5};
  Wedge const three_quarters{0, 1.5 * pi<>};
  std::vector<model::Corner> const stepped{{3, -5}, {5, -2}, {2, -2}, {2, 1},  {5, 1},  {4, 5},
                                           {3, 5},  {1, 1},  {1, 1},  {1, -2}, {0, -2}, {0, -5}};
  std::vector<model::Corner> const spindle{{0, 5},  {4, 2},  {1, 0}, {4, -2}, {0, -5},
                                           {0, -5}, {0, -2}, {0, 0}, {0, 2},  {0, 5}};
  std::vector<model::Corner> const hourglass{{4, -4}, {0, 0}, {4, 4}, {0, 4}, {0, 0}, {0, -4}};
  // The first section has no thickness.
  std::vector<model::Corner> const finned{{4, -5}, {4, -3}, {5, -3}, {5, 4},
                                          {2, 4},  {2, -3}, {4, -3}, {4, -5}};
  Box const cube{{3, 3, 3}};
  Wedge const full{0, 2 * pi<>};
  std::vector<model::Point2> const hook{{-4, -4}, {-4, 4}, {4, 4},  {4, 0},
                                        {2, 2},   {-2, 2}, {0, -2}, {4, -4}};
  model::Hexahedron const block = frustum({4, 4, -4}, {4, 4, 4});
  model::Mesh const stack =
      mesh_of({frustum({4, 4, -4}, {4, 4, 0}), frustum({2, 4, 0}, {2, 4, 4})});
  double const root = std::sqrt(0.5);
  Matrix3<double> const eighth_turn{{root, -root, 0}, {root, root, 0}, {0, 0, 1}};
  Sphere const ball{0, 4, {}, {}, {}};
  return {
      sample("box", Box{{3, 4, 5}}),
      sample("trd", frustum({5, 2, -4}, {2, 4, 4})),
      sample("prism", frustum({4, 4, -4}, {0, 4, 4})),
      sample("pyramid", frustum({4, 4, -4}, {0, 0, 4})),
      sample("tetrahedron", frustum({5, 0, -4}, {0, 5, 4})),
      sample("trap", frustum({4, 2, -4}, {2, 3, 4}, {1, -1, 0}, 0.5)),
      sample("cylinder", tube(4, 0, 5)),
      sample("tube", tube(4, 3, 5)),
      sample("narrow_tube", tube(4, 2, 6, narrow)),
      sample("half_tube", tube(4, 2, 5, half)),
      sample("wide_tube", tube(4, 2, 5, wide)),
      sample("wide_cylinder", tube(4, 0, 5, three_quarters)),
      sample("cone", Cone{4, 0, 5, 0, 2, {}}),
      sample("pointed_cone", Cone{3, 0, 6, 0, 0, {}}),
      sample("funnel", Cone{2, 0, 2, 4, 6, {}}),
      sample("knife_edge", Cone{4, 1, 5, 3, 3, {}}),
      sample("flat_cone", Cone{1, 5, 7, 0, 1, wide}),
      sample("narrow_cone", Cone{4, 1, 3, 2, 7, narrow}),
      sample("polycone", Polycone{stepped, {}}),
      sample("narrow_polycone", Polycone{stepped, narrow}),
      sample("half_polycone", Polycone{stepped, half}),
      sample("wide_polycone", Polycone{stepped, three_quarters}),
      sample("spindle", Polycone{spindle, {}}),
      sample("hourglass", Polycone{hourglass, {}}),
      sample("finned_polycone", Polycone{finned, wide}),
      sample("union", cube, {{unite, tube(6, 1, 2), {dice.rotation(), {1, 0, 1}}}}),
      sample("intersection", Box{{4, 4, 4}},
             {{intersect, Polycone{stepped, {}}, {dice.rotation(), {1, 0, 0}}}}),
      sample("subtraction", frustum({5, 3, -4}, {3, 5, 4}),
             {{subtract, Cone{6, 1, 2, 0, 4, wide}, {dice.rotation(), {0, 1, 0}}}}),
      sample("union_face_to_face", cube,
             {{unite, Box{{1, 3, 2}}, shifted({4, 0, 1})},
              {unite, tube(1, 0, 3), shifted({0, 0, 4})}}),
      sample("union_of_shells", tube(4, 1, 3), {{unite, tube(4, 3, 5), {}}}),
      sample("flush_holes", Box{{5, 5, 3}},
             {{subtract, tube(3, 0, 2), {}},
              {subtract, Box{{1, 1, 3}}, shifted({4, 4, 0})},
              {subtract, Box{{1, 1, 3}}, shifted({2, 4, 0})}}),
      sample("flush_intersection", tube(3, 0, 4), {{intersect, cube, {}}}),
      nested_boolean(),
      sample("crossed_cone", Cone{4, 4, 2, 1, 6, {}}),
      sample("one_side", Polyhedra{stepped, 1, {-pi<> / 4, pi<> / 2}}),
      sample("two_sides", Polyhedra{spindle, 2, {1, 4}}),
      sample("three_sides", Polyhedra{hourglass, 3, {0.3, 2 * pi<>}}),
      sample("four_sides", Polyhedra{stepped, 4, {pi<> / 4, 2 * pi<>}}),
      sample("five_sides", Polyhedra{finned, 5, half}),
      sample("six_sides", Polyhedra{stepped, 6, full}),
      sample("extrusion", Extrusion{hook, {{-3, {0, 0}, 1}, {3, {0, 0}, 1}}}),
      sample("leaning_extrusion",
             Extrusion{hook, {{-4, {1, 0}, 1}, {0, {-1, 1}, 0.5}, {1, {0, 0}, 1}, {4, {0, 2}, 1}}}),
      sample("convex_cut_box", Box{{4, 4, 2}},
             {{subtract, Box{{9, 2, 9}}, {eighth_turn, {-4, 4, 0}}},
              {subtract, Box{{2, 9, 2}}, shifted({5, 0, 0})}}),
      sample("convex_intersection", frustum({5, 3, -4}, {3, 5, 4}),
             {{intersect, Box{{4, 4, 4}}, {eighth_turn, {1, 0, 0}}}}),
      sample("convex_polyhedra", Polyhedra{{{0, -4}, {3, -4}, {5, 0}, {0, 5}}, 5, full}),
      sample("convex_extrusion", Extrusion{{{-4, -3}, {-4, 3}, {0, 5}, {4, 2}, {3, -3}},
                                           {{-3, {1, 0}, 1}, {3, {0, 1}, 0.5}}}),
      sample("notched_box", cube, {{subtract, cube, shifted({4, 4, 0})}}),
      sample("ball", Sphere{0, 5, {}, {}, {}}),
      sample("hemisphere", Sphere{3, 5, pi<> / 2, {}, {}}),
      sample("spherical_cone", Sphere{0, 6, {}, pi<> / 4, {}}),
      sample("dimpled_ball", Sphere{0, 5, {}, 0.75 * pi<>, three_quarters}),
      sample("spherical_belt", Sphere{2, 6, 0.6, 2, narrow}),
      sample("southern_belt", Sphere{1, 6, 1.9, 2.7, wide}),
      sample("torus", Torus{0, 2, 4, {}}),
      sample("horn_torus", Torus{0, 3, 3, half}),
      sample("bent_pipe", Torus{1, 2, 3, three_quarters}),
      sample("elliptical_tube", slice_of({{{1, 4, 0}, {0, 0, 0}, -36}})),
      sample("ellipsoid", slice_of({{{4, 9, 4}, {0, 0, 0}, -144}}, 6)),
      sample("elliptical_cone", slice_of({{{4, 16, -1}, {0, 0, 8}, -16}})),
      sample("paraboloid", slice_of({{{1, 1, 0}, {0, 0, -4}, -16}})),
      sample("hyperboloids", slice_of({{{1, 1, -1}, {0, 0, 0}, -9}, {{-1, -1, 1}, {0, 0, 0}, 0}})),
      sample("cut_tube", slice_of({{{1, 1, 0}, {0, 0, 0}, -25},
                                   {{-1, -1, 0}, {0, 0, 0}, 4},
                                   {{0, 0, 0}, {1, 0, 2}, -2}},
                                  4, wide)),
      // The square |x|, |y| < 4 at z = 0, whose sides turn with z.
      sample("twisted_block", slice_of({{{0, 0, 0}, {8, 0, 0}, -32, 0, 1},
                                        {{0, 0, 0}, {-8, 0, 0}, -32, 0, -1},
                                        {{0, 0, 0}, {0, 8, 0}, -32, -1, 0},
                                        {{0, 0, 0}, {0, -8, 0}, -32, 1, 0}})),
      sample("mesh", octahedron()),
      sample("hollow_mesh", mesh_of({block, frustum({3, 1, -2}, {1, 3, 2})})),
      sample("touching_meshes", stack),
      sample("carved_mesh", stack,
             {{subtract, Torus{0, 1, 4, {}}, {}}, {subtract, ball, shifted({0, 0, 4})}}),
      sample("mesh_as_a_hole", ball, {{subtract, octahedron(), shifted({3, 0, 0})}}),
      compound("scaled", sample("", tube(2, 2, 4, wide)), {{0, {}, {1.5, 0.5, 2}}}),
      compound("scaled_boolean", nested_boolean(), {{0, {dice.rotation()}, {1, -0.5, 0.8}}}),
      compound("reflected", sample("", Polycone{stepped, wide}), {{0, {}, {1, 1, -1}}}),
      compound("multi_union", sample("", Box{{1, 2, 3}}),
               {{0, shifted({-4, 0, 0})},
                {0, shifted({-2, 0, 0})},
                {0, shifted({0, 1, 1})},
                {0, shifted({1, 2, 0})},
                {0, shifted({4, -3, 0})},
                {0, {dice.rotation(), {0, -3, 1}}},
                {0, shifted({4, 3, -1})}}),
  };
}

bool has_torus_or_mesh(model::Detector const& detector) {
  return std::ranges::any_of(detector.solids, [](model::Solid const& solid) {
    return std::holds_alternative<Torus>(solid.shape) ||
           std::holds_alternative<model::Mesh>(solid.shape);
  });
}

std::vector<SampleSolid> sample_regions() {
  std::vector<SampleSolid> samples = sample_solids();
  std::erase_if(samples, [](SampleSolid const& one) { return has_torus_or_mesh(one.detector); });
  for (SampleSolid& one : samples) one.navigator = Navigator::surfaces;
  return samples;
}

}  // namespace shower
