// Moves in a field, against the helix followed in fine steps through distance functions that are
// written out anew here.

#include "field/propagate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "geometry/geometry.hpp"
#include "geometry/tests/samples.hpp"

namespace shower {
namespace {

using namespace units;
using model::Box;

/// How far a point is within a region, or a lower bound on that. It is negative outside.
using Depth = std::function<double(Vec3d)>;

double box_depth(Vec3d half, Vec3d p) { return -max_component(abs(p) - half); }

double tube_depth(double inner, double outer, double half_z, Vec3d p) {
  double const r = std::hypot(p.x, p.y);
  return std::min({inner > 0 ? r - inner : outer, outer - r, half_z - std::abs(p.z)});
}

model::Cone tube(double inner, double outer, double half_z) {
  return {half_z, inner, outer, inner, outer, {}};
}

/// The world volume of a detector, less its daughters.
class Room {
 public:
  Room(model::Detector const& detector, Depth depth_of)
      : depth(std::move(depth_of)),
        geometry_(detector),
        view_(geometry_.view()),
        volume_(view_.volumes[detector.volumes.size() - 1]) {}
  Room(Room const&) = delete;

  Move move(Helix const& helix, Ray& ray, double length) const {
    return propagate(view_, volume_, helix, ray, length,
                     safety(view_, volume_, ray.position, length));
  }

  Move move(Ray& ray, double length) const { return propagate(view_, volume_, ray, length); }

  /// Calls `propagate` again for as long as it runs out of chords, as often as transport would.
  Move move_fully(Helix const& helix, Ray& ray, double length) const {
    Move total{0, {}, false, 0};
    while (total.chords < 30000) {
      double const left = length - total.length;
      Move const part = move(helix, ray, left);
      total = {total.length + part.length, part.boundary, part.hit, total.chords + part.chords};
      if (part.hit || part.length == left) break;
    }
    return total;
  }

  /// Makes one move, and checks all that is promised of it.
  testing::AssertionResult moves_correctly(Helix const& helix, Ray const& start, double length,
                                           Move& result) const {
    Ray ray = start;
    result = move(helix, ray, length);
    auto const failure = [&] {
      return testing::AssertionFailure()
             << "from " << start.position << " along " << start.direction << ", with a radian of "
             << helix.radian_length() << ", moving " << result.length << " of " << length << ": ";
    };
    if (!(result.length >= 0 && result.length <= length)) return failure() << "out of range";
    if (!result.hit && result.length < length && result.chords < max_chords) {
      return failure() << "it stops early";
    }
    Advance const exact = helix.follow(start.direction, result.length);
    double const allowed = result.hit ? intersection_tolerance : 1e-10;
    double const offset = norm(ray.position - start.position - exact.displacement);
    if (!(offset <= allowed)) return failure() << "it is " << offset << " off the helix";
    if (!(norm(ray.direction - exact.direction) <= 1.001 * allowed / helix.radian_length() + 1e-13))
      return failure() << "it heads along " << ray.direction << ", not " << exact.direction;
    double const end_depth = depth(ray.position);
    if (!(result.hit ? std::abs(end_depth) < 1e-10 : end_depth > 0)) {
      return failure() << "it ends at a depth of " << end_depth;
    }
    if (result.hit && !(depth(along(ray.position, nm, result.boundary.normal)) < 0)) {
      return failure() << "the normal leads back";
    }
    // The depth changes no faster than the path, so these steps miss nothing deeper than 1.04 times
    // the sagitta.
    for (double s = 0; s < result.length;) {
      double const here = depth(start.position + helix.follow(start.direction, s).displacement);
      if (here < -max_sagitta) return failure() << "it passes a surface before " << s;
      s += std::max(here + max_sagitta, 0.08 * max_sagitta);
    }
    return testing::AssertionSuccess();
  }

  Depth const depth;

 private:
  Geometry geometry_;
  GeometryView view_;
  Volume const& volume_;
};

Room box_room(Vec3d half) {
  model::Detector detector;
  add_volume(detector, Box{half});
  return {detector, [=](Vec3d p) { return box_depth(half, p); }};
}

Room tube_room(double inner, double outer, double half_z) {
  model::Detector detector;
  add_volume(detector, tube(inner, outer, half_z));
  return {detector, [=](Vec3d p) { return tube_depth(inner, outer, half_z, p); }};
}

/// A box that holds a foil, a wire and a tilted pipe.
Room furnished_room() {
  Vec3d const foil{0.005, 4, 4};
  Matrix3<double> const tilt = Dice().rotation();
  model::Detector detector;
  std::vector<model::Placement> const daughters{
      {add_volume(detector, Box{foil}), shifted({-4, 0, 0})},
      {add_volume(detector, tube(0, 0.05, 4.5)), shifted({4, 4, 0})},
      {add_volume(detector, tube(1.5, 2, 2)), {tilt, {0.5, 0, 0}}}};
  add_volume(detector, Box{{5, 5, 5}}, daughters);
  return {detector, [=](Vec3d p) {
            return std::min({box_depth({5, 5, 5}, p), -box_depth(foil, p - Vec3d{-4, 0, 0}),
                             -tube_depth(0, 0.05, 4.5, p - Vec3d{4, 4, 0}),
                             -tube_depth(1.5, 2, 2, tilt.transposed_times(p - Vec3d{0.5, 0, 0}))});
          }};
}

/// In a field of 1 T. It turns by one radian in `radian`, anticlockwise about the axis if that is
/// positive.
Helix helix_about(Vec3d axis, double radian) {
  return {make_field(axis), -magnetic_rigidity * radian};
}

/// From 1 keV in 10 T to 1 TeV in 1 T.
Helix random_helix(Dice& dice) {
  Vec3d const axis = dice.uniform(0, 1) < 0.5 ? Vec3d{0, 0, 1} : dice.direction();
  return helix_about(axis, std::copysign(std::pow(10, dice.uniform(-3, 5.5)), dice.uniform(-1, 1)));
}

Vec3d random_point(Room const& room, Dice& dice) {
  while (true) {
    Vec3d const point = dice.point(5);
    if (room.depth(point) > 0) return point;
  }
}

void for_each_room(std::function<void(Room const&)> const& check) {
  auto const visit = [&](char const* name, Room const& room) {
    SCOPED_TRACE(name);
    check(room);
  };
  visit("box", box_room({5, 4, 3}));
  visit("slab", box_room({0.1, 5, 5}));
  visit("cylinder", tube_room(0, 4, 5));
  visit("thin pipe", tube_room(3.9, 4, 5));
  visit("furnished box", furnished_room());
}

TEST(Propagate, StopsALineAtItsLengthOrTheSurface) {
  Room const room = box_room({5, 4, 3});
  Ray ray{{0, 0, 0}, {0.6, 0.8, 0}};
  Move const first = room.move(ray, 2);
  EXPECT_FALSE(first.hit);
  EXPECT_EQ(first.length, 2);
  Move const second = room.move(ray, 100);
  EXPECT_TRUE(second.hit);
  EXPECT_NEAR(second.length, 3, 1e-14);
  EXPECT_LT(norm(ray.position - Vec3d{3, 4, 0}), 1e-14);
  EXPECT_EQ(second.boundary.normal, (Vec3d{0, 1, 0}));
}

TEST(Propagate, MeetsAPlaneAndACylinderWhereACircleDoes) {
  Room const box = box_room({2, 50, 50});
  Room const cylinder = tube_room(0, 2, 50);
  for (double const radius : {2.1, 10.0, 1e3, 1e6, 1e12}) {
    for (Room const* const room : {&box, &cylinder}) {
      Ray ray{{0, 0, 0}, {0.8, 0, 0.6}};
      Move const move = room->move_fully(helix_about({0, 0, 1}, radius / 0.8), ray, 1e30);
      double const angle = room == &box ? std::asin(2 / radius) : 2 * std::asin(1 / radius);
      EXPECT_TRUE(move.hit) << radius;
      EXPECT_NEAR(move.length, angle * radius / 0.8, intersection_tolerance) << radius;
    }
  }
}

TEST(Propagate, FollowsTheHelixFromAnyPoint) {
  for_each_room([](Room const& room) {
    Dice dice;
    int hits = 0;
    constexpr int tracks = 20000;
    for (int i = 0; i < tracks; ++i) {
      Ray const start{random_point(room, dice), dice.direction()};
      Helix const helix = random_helix(dice);
      Move move{};
      ASSERT_TRUE(room.moves_correctly(helix, start, std::pow(10, dice.uniform(-3, 2)), move));
      hits += move.hit;
    }
    EXPECT_GT(hits, tracks / 10);
    EXPECT_LT(hits, tracks - tracks / 10);
  });
}

// As after a crossing: just within a surface, and heading along it, or away, or back.
TEST(Propagate, FollowsTheHelixFromASurface) {
  for_each_room([](Room const& room) {
    Dice dice;
    for (int i = 0; i < 10000; ++i) {
      Ray start{random_point(room, dice), dice.direction()};
      Vec3d const normal = room.move(start, 100).boundary.normal;
      start.position = along(start.position, -0.01 * nm, normal);
      double const rise = std::copysign(std::pow(10, dice.uniform(-8, 1)), dice.uniform(-1, 1));
      start.direction = unit(along(unit(cross(normal, dice.direction())), rise, normal));
      Helix const helix = random_helix(dice);
      Move move{};
      ASSERT_TRUE(room.moves_correctly(helix, start, std::pow(10, dice.uniform(-6, 1)), move));
      ASSERT_TRUE(move.hit || move.length > 0);
    }
  });
}

TEST(Propagate, GrazesAWall) {
  Room const room = box_room({100, 100, 1});
  for (double const radius : {0.02, 1.0, 40.0}) {
    for (double const overshoot : {-100 * um, -um, 1.01 * max_sagitta, 100 * um}) {
      for (double const phase : {0.0, 0.4, 1.0, 2.9}) {
        SCOPED_TRACE(testing::Message() << radius << ", " << overshoot << ", " << phase);
        // The circle reaches x = 100 + overshoot after the angle pi + phase.
        Ray ray{
            {100 + overshoot - radius * (1 + std::cos(phase / 2)), radius * std::sin(phase / 2), 0},
            {-std::sin(phase / 2), -std::cos(phase / 2), 0}};
        Move const move = room.move_fully(helix_about({0, 0, 1}, radius), ray, 2 * pi<> * radius);
        ASSERT_EQ(move.hit, overshoot > 0);
        double const angle =
            move.hit ? pi<> + phase / 2 - std::acos(1 - overshoot / radius) : 2 * pi<>;
        EXPECT_NEAR(move.length, angle * radius, intersection_tolerance);
      }
    }
  }
}

// Each chord cuts the inner wall, which the circle never touches.
TEST(Propagate, CirclesAPipeWithoutHittingIt) {
  Room const room = tube_room(3, 4, 5);
  for (double const radius : {3 + um, 3 + 20 * um, 4 - um}) {
    Ray ray{{radius, 0, 0}, {0, 1, 0}};
    Move const move = room.move_fully(helix_about({0, 0, 1}, radius), ray, 2 * pi<> * radius);
    EXPECT_FALSE(move.hit) << radius;
    EXPECT_LT(norm(ray.position - Vec3d{radius, 0, 0}), 1e-10) << radius;
  }
}

TEST(Propagate, TakesManyTurnsOfASpiralAtOnce) {
  Room const room = box_room({50, 50, 50});
  double const pitch = 0.01;
  Ray const start{{0, 0, 0}, {std::sqrt(1 - pitch * pitch), 0, pitch}};
  Move move{};
  // 8,000 turns.
  ASSERT_TRUE(room.moves_correctly(helix_about({0, 0, 1}, 0.1), start, 1e30, move));
  EXPECT_GT(move.length * pitch, 49.7);
  Ray ray = start;
  move = room.move_fully(helix_about({0, 0, 1}, 0.1), ray, 1e30);
  EXPECT_TRUE(move.hit);
  EXPECT_NEAR(move.length * pitch, 50, intersection_tolerance);
  EXPECT_LT(move.chords, 1000);
}

TEST(Propagate, GivesUpOnALooperAfterItsChords) {
  Room const room = box_room({50, 50, 50});
  for (double const radius : {0.01, 1.0, 24.0}) {
    Ray ray{{radius, 0, 0}, {0, 1, 0}};
    Move const move = room.move(helix_about({0, 0, 1}, radius), ray, 1e30);
    EXPECT_FALSE(move.hit);
    EXPECT_EQ(move.chords, max_chords);
    EXPECT_GT(move.length,
              max_chords * std::min(std::sqrt(7 * max_sagitta * radius), 0.9 * radius));
    EXPECT_NEAR(norm(ray.position), radius, 1e-9);
    EXPECT_NEAR(dot(ray.position, ray.direction), 0, 1e-9);
  }
}

TEST(Propagate, KeepsASafeArcWithinItsBall) {
  Dice dice;
  Helix const helix = helix_about({0, 0, 1}, 1);
  for (int i = 0; i < 2000; ++i) {
    Vec3d const direction = dice.direction();
    double const radius = std::pow(10, dice.uniform(-1, 1.5));
    double const arc = safe_arc(helix, helix.pitch(direction), radius);
    ASSERT_GE(arc, radius);
    for (int j = 1; j <= 100; ++j) {
      ASSERT_LE(norm(helix.follow(direction, arc * j / 100).displacement), radius * (1 + 1e-12));
    }
  }
}

// The field is an axial vector, and each volume has it in its own frame.
TEST(Propagate, StaysOnOneHelixThroughTurnedAndMirroredVolumes) {
  Dice dice;
  Matrix3<double> const mirror{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
  model::Detector detector;
  std::size_t const pipe = add_volume(detector, tube(0.5, 1, 1));
  std::size_t const cell = add_volume(detector, Box{{2, 2, 2}}, {{pipe, {dice.rotation(), {}}}});
  add_volume(
      detector, Box{{8, 4, 4}},
      {{cell, {dice.rotation(), {-3.5, 0, 0}}}, {cell, {mirror * dice.rotation(), {3.5, 0, 0}}}});
  Geometry const geometry(detector);
  GeometryView const view = geometry.view();
  int crossings = 0;
  for (int i = 0; i < 1000; ++i) {
    Vec3d const axis = dice.direction();
    double const radian = dice.uniform(0.5, 5);
    Ray const start{dice.point(3.5), dice.direction()};
    Location location{};
    ASSERT_TRUE(locate(view, start, location));
    double length = 0;
    for (int step = 1; step <= 20; ++step) {
      Helix const helix =
          helix_about(axial_vector_in(view, location.placement, location.ancestors, axis), radian);
      Move const move =
          propagate(view, view.volumes[volume_index(view, location)], helix, location, 2, 0);
      length += move.length;
      Location global = location;
      while (global.placement != view.world) go_up(view, global);
      Vec3d const expected = helix_about(axis, radian).follow(start.direction, length).displacement;
      ASSERT_LT(norm(global.position - start.position - expected), step * intersection_tolerance);
      crossings += move.hit;
      if (move.hit && !cross(view, location, move.boundary)) break;
    }
  }
  EXPECT_GT(crossings, 2000);
}

}  // namespace
}  // namespace shower
