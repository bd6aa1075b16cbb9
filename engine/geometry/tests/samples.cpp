#include "geometry/tests/samples.hpp"

#include <cmath>

#include "core/random.hpp"
#include "core/units.hpp"

namespace shower {
namespace {

using model::Box;
using model::Cone;
using model::Polycone;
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
  };
}

}  // namespace shower
