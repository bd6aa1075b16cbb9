// Moves in a field map, against the equation of motion integrated here in fine steps.

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "field/map_path.hpp"
#include "geometry/geometry.hpp"
#include "geometry/tests/samples.hpp"

namespace shower {
namespace {

using FieldLaw = std::function<Vec3d(Vec3d)>;

double node(GridAxis const& axis, std::uint32_t index) {
  return axis.first + index * axis.spacing();
}

FieldMap cartesian_map(GridAxis const& axis, FieldLaw const& law) {
  std::vector<Vec3d> values;
  for (std::uint32_t i = 0; i < axis.nodes * axis.nodes * axis.nodes; ++i) {
    values.push_back(law({node(axis, i / axis.nodes / axis.nodes),
                          node(axis, i / axis.nodes % axis.nodes), node(axis, i % axis.nodes)}));
  }
  return {{axis, axis, axis}, values};
}

/// `law` is asked on the half plane y = 0, x > 0, where x, y and z are r, phi and z.
FieldMap cylindrical_map(GridAxis const& r, GridAxis const& z, FieldLaw const& law) {
  std::vector<Vec3d> values;
  for (std::uint32_t i = 0; i < r.nodes * z.nodes; ++i) {
    values.push_back(law({node(r, i / z.nodes), 0, node(z, i % z.nodes)}));
  }
  return {{r, z}, values};
}

/// The classical Runge-Kutta rule, in steps of 20 um.
Ray integrate(FieldLaw const& law, double momentum, Ray ray, double length) {
  auto const slope = [&](Ray const& at) {
    return Ray{at.direction, magnetic_rigidity / momentum * cross(at.direction, law(at.position))};
  };
  auto const ahead = [](Ray const& from, double step, Ray const& rate) {
    return Ray{along(from.position, step, rate.position),
               along(from.direction, step, rate.direction)};
  };
  int const steps = static_cast<int>(length / 0.002) + 1;
  double const h = length / steps;
  for (int i = 0; i < steps; ++i) {
    Ray const a = slope(ray);
    Ray const b = slope(ahead(ray, h / 2, a));
    Ray const c = slope(ahead(ray, h / 2, b));
    Ray const d = slope(ahead(ray, h, c));
    ray = ahead(ahead(ahead(ahead(ray, h / 6, a), h / 3, b), h / 3, c), h / 6, d);
  }
  return ray;
}

/// Follows a track for `length` through all boundaries. Returns it in the world's frame.
Ray follow_map(GeometryView const& view, FieldMapView const& map, double momentum, Ray const& start,
               double length) {
  Location location{};
  EXPECT_TRUE(locate(view, start, location));
  while (length > 0) {
    Move const move =
        propagate(view, view.volumes[volume_index(view, location)],
                  MapPath{map, pose_of(view, location), 1, momentum}, location, length, 0);
    length -= move.length;
    if (move.hit && !cross(view, location, move.boundary)) break;
  }
  while (location.placement != view.world) go_up(view, location);
  return location;
}

/// A hall with a turned and a mirrored cell, each of which holds a turned pipe.
model::Detector hall_of_cells(Dice& dice) {
  Matrix3<double> const mirror{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
  model::Detector detector;
  std::size_t const pipe = add_volume(detector, model::Cone{2, 1, 2, 1, 2, {}});
  std::size_t const cell =
      add_volume(detector, model::Box{{4, 4, 4}}, {{pipe, {dice.rotation(), {0.5, 0, 0}}}});
  add_volume(
      detector, model::Box{{99, 99, 99}},
      {{cell, {dice.rotation(), {-7, 0, 1}}}, {cell, {mirror * dice.rotation(), {7, 1, 0}}}});
  return detector;
}

Vec3d bottle(Vec3d p) { return {-0.002 * p.x * p.z, -0.002 * p.y * p.z, 1 + 0.002 * p.z * p.z}; }

TEST(FieldMap, IsExactForALinearFieldAndZeroOutside) {
  FieldLaw const skew = [](Vec3d p) { return Vec3d{1 + p.y, p.z - 2 * p.x, 0.5 * p.x}; };
  FieldLaw const round = [](Vec3d p) { return Vec3d{p.x - 3 * p.y, p.y + 3 * p.x, 2 - 2 * p.z}; };
  FieldMap const cube = cartesian_map({-3, 3, 5}, skew);
  FieldMap const ring = cylindrical_map({1, 3, 4}, {-3, 3, 2}, round);
  Dice dice;
  for (int i = 0; i < 2000; ++i) {
    Vec3d const p = dice.point(4);
    double const r = std::hypot(p.x, p.y);
    Vec3d const none{0, 0, 0};
    EXPECT_LT(norm(cube.view().at(p) - (max_component(abs(p)) < 3 ? skew(p) : none)), 1e-13);
    EXPECT_LT(norm(ring.view().at(p) - (r > 1 && r < 3 && std::abs(p.z) < 3 ? round(p) : none)),
              1e-13);
  }
  EXPECT_LT(norm(cube.view().at({3, 3, 3}) - skew({3, 3, 3})), 1e-13);
}

TEST(FieldMap, FilledWithAUniformFieldGivesTheHelix) {
  Dice dice;
  Geometry const geometry(hall_of_cells(dice));
  Vec3d const tesla{0.3, -1.2, 2};
  FieldMap const map = cartesian_map({-50, 50, 11}, [&](Vec3d) { return tesla; });
  for (int i = 0; i < 200; ++i) {
    double const momentum = std::pow(10, dice.uniform(0, 4)) * (i % 2 == 0 ? 1 : -1);
    Ray const start{dice.point(8), dice.direction()};
    Advance const exact = Helix(make_field(tesla), momentum).follow(start.direction, 10);
    Ray const end = follow_map(geometry.view(), map.view(), momentum, start, 10);
    EXPECT_LT(norm(end.position - start.position - exact.displacement), 10 * units::um) << momentum;
  }
}

TEST(FieldMap, PathSolvesTheEquationOfMotion) {
  Dice dice;
  Geometry const geometry(hall_of_cells(dice));
  // The last two end within the tracks' reach, so that the field jumps to zero.
  for (FieldMap const& map :
       {cartesian_map({-30, 30, 31}, bottle), cylindrical_map({0, 40, 21}, {-30, 30, 31}, bottle),
        cartesian_map({-6, 6, 4}, bottle), cylindrical_map({2, 8, 3}, {-5, 5, 3}, bottle)}) {
    FieldMapView const view = map.view();
    for (int i = 0; i < 40; ++i) {
      double const momentum = std::pow(10, dice.uniform(1, 3.5)) * (i % 2 == 0 ? 1 : -1);
      Ray const start{dice.point(8), dice.direction()};
      Ray const exact = integrate([&](Vec3d p) { return view.at(p); }, momentum, start, 15);
      Ray const end = follow_map(geometry.view(), view, momentum, start, 15);
      // The reference itself turns wrongly for up to one of its steps at a jump.
      double const jump = view.last.x < 10 ? 0.002 * magnetic_rigidity / std::abs(momentum) : 0;
      EXPECT_LT(norm(end.position - exact.position), 20 * units::um + 15 * jump) << momentum;
      EXPECT_LT(norm(end.direction - exact.direction), 3e-4 + jump) << momentum;
    }
  }
}

}  // namespace
}  // namespace shower
