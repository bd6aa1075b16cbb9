// What is special to the `surfaces` navigator. It also takes the tests of every solid in
// solids_test.cpp and navigator_test.cpp.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/units.hpp"
#include "geometry/geometry.hpp"
#include "geometry/tests/samples.hpp"

namespace shower {
namespace {

using model::Box;
using enum model::Operation;

/// The world of a detector, as one navigator sees it.
class Seen {
 public:
  explicit Seen(model::Detector const& detector, Navigator navigator = Navigator::surfaces)
      : geometry_(detector, navigator), world_(detector.volumes.size() - 1) {}

  [[nodiscard]] double distance(Vec3d point) const {
    GeometryView const view = geometry_.view();
    return signed_distance(view.solids, view.volumes[world_].solid, point);
  }
  [[nodiscard]] Hit hit(Ray const& ray) const {
    GeometryView const view = geometry_.view();
    return next_hit(view.solids, view.volumes[world_].solid, ray, distance(ray.position) < 0);
  }
  template<class Item>
  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    static_cast<void>(geometry_.view([&]<class T>(std::vector<T> const& array) {
      if (std::is_same_v<T, Item>) total += array.size();
      return array.data();
    }));
    return total;
  }

 private:
  Geometry geometry_;
  std::size_t world_;
};

model::Detector alone(model::Shape const& shape) {
  model::Detector detector;
  add_volume(detector, shape);
  return detector;
}

testing::AssertionResult navigators_agree(model::Detector const& detector, int rays) {
  Seen const surfaces(detector);
  Seen const solids(detector, Navigator::solids);
  Dice dice;
  int hits = 0;
  for (int i = 0; i < rays; ++i) {
    Ray const ray{dice.point(6), dice.direction()};
    Hit const ours = surfaces.hit(ray);
    Hit const theirs = solids.hit(ray);
    double const distance = surfaces.distance(ray.position);
    bool const same_hit =
        ours.distance == theirs.distance || std::abs(ours.distance - theirs.distance) < 1e-7;
    if ((distance < 0) != (solids.distance(ray.position) < 0) || !same_hit ||
        norm(ours.normal - theirs.normal) > 1e-7 || std::abs(distance) > theirs.distance + 1e-9) {
      return testing::AssertionFailure() << "from " << ray.position << " along " << ray.direction
                                         << ": " << ours.distance << ", not " << theirs.distance;
    }
    hits += ours.distance < never;
  }
  if (50 * hits < rays) return testing::AssertionFailure() << "only " << hits << " hits";
  return testing::AssertionSuccess();
}

TEST(Surfaces, AgreeWithSolidsOnEverySample) {
  for (SampleSolid const& sample : sample_regions()) {
    EXPECT_TRUE(navigators_agree(sample.detector, 3000)) << sample.name;
  }
}

/// A jagged star about (3, 0). Each corner has an azimuth of its own, so no two edges cross.
std::vector<model::Corner> random_star(Dice& dice, int corners) {
  std::vector<model::Corner> outline;
  for (int i = 0; i < corners; ++i) {
    double const angle = 2 * pi<> * (i + dice.uniform(0, 0.9)) / corners;
    double const radius = dice.uniform(1, 3);
    outline.push_back({3 + radius * std::cos(angle), 2 * radius * std::sin(angle)});
  }
  return outline;
}

/// Steps of whole heights on both sides, so that many edges are parallel or in line.
std::vector<model::Corner> random_steps(Dice& dice, int steps) {
  std::vector<model::Corner> outline;
  for (int i = 0; i < steps; ++i) {
    double const outer = std::floor(dice.uniform(3, 7));
    double const inner = std::floor(dice.uniform(0, 3));
    for (int const end : {i, i + 1}) {
      double const z = 10.0 * end / steps - 5;
      outline.push_back({outer, z});
      outline.insert(outline.begin(), {inner, z});
    }
  }
  return outline;
}

/// A band that winds twice about (3, 0).
std::vector<model::Corner> spiral(int corners) {
  std::vector<model::Corner> outline;
  for (int i = 0; i <= corners; ++i) {
    double const angle = 4 * pi<> * i / corners;
    auto const at = [angle](double radius) {
      return model::Corner{3 + radius * std::cos(angle), 2 * radius * std::sin(angle)};
    };
    outline.push_back(at(1 + 0.15 * angle));
    outline.insert(outline.begin(), at(0.5 + 0.15 * angle));
  }
  return outline;
}

TEST(Surfaces, AgreeWithSolidsOnRandomOutlines) {
  Dice dice;
  for (int corners = 6; corners < 100; ++corners) {
    for (auto const& outline :
         {random_star(dice, corners), random_steps(dice, corners), spiral(12 + corners)}) {
      model::Extrusion extrusion{{}, {{-4, {-3, 0}, 1}, {4, {-2, 1}, 0.8}}};
      for (auto const [x, y] : outline) extrusion.outline.push_back({x, y});
      ASSERT_TRUE(navigators_agree(alone(extrusion), 100)) << corners;
      ASSERT_TRUE(navigators_agree(alone(model::Polycone{outline, {}}), 100)) << corners;
      ASSERT_TRUE(navigators_agree(alone(model::Polyhedra{outline, 3, {1, 4}}), 100)) << corners;
    }
  }
}

TEST(Surfaces, AgreeWithSolidsOnRandomBooleans) {
  Dice dice;
  // Quarter turns and whole shifts make faces that coincide.
  Matrix3<double> const turns[] = {{}, {{0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}};
  for (int trial = 0; trial < 200; ++trial) {
    model::Detector detector;
    add_solid(detector, Box{{2, 1, 3}});
    add_solid(detector, model::Cone{2, 1, 2, 1, 2, {}});
    add_solid(detector, model::Cone{3, 0, 3, 0, 1, model::Wedge{0, 1.5 * pi<>}});
    add_solid(detector, model::Sphere{0, 2, {}, {}, {}});
    model::Shape shape = Box{{3, 3, 3}};
    for (int i = 0; i < 8; ++i) {
      std::size_t const first = add_solid(detector, shape);
      auto const second = static_cast<std::size_t>(dice.uniform(0, i < 3 ? 4 : 7));
      model::Transform const transform{trial % 2 == 0 ? turns[i % 3] : dice.rotation(),
                                       dice.lattice_point(4)};
      shape = model::Boolean{
          dice.uniform(0, 1) < 0.5 || i == 7 ? unite : subtract, {first, {}}, {second, transform}};
    }
    add_volume(detector, shape);
    ASSERT_TRUE(navigators_agree(detector, 300)) << trial;
  }
}

TEST(Surfaces, TheDistanceIsExactToPlanesCylindersConesAndSpheres) {
  Dice dice;
  model::Transform const transform{dice.rotation(), {1, 2, 3}};
  auto const moved = [&](model::Shape const& shape) {
    model::Detector detector;
    add_volume(detector, model::Compound{{{add_solid(detector, shape), transform}}});
    return Seen(detector);
  };
  Seen const funnel = moved(model::Cone{4, 1, 2, 1, 8, {}});
  Seen const shell = moved(model::Sphere{2, 6, {}, {}, {}});
  int inside = 0;
  for (int i = 0; i < 5000; ++i) {
    Vec3d const local = dice.point(5);
    Vec3d const point = transform.rotation * local + transform.translation;
    ASSERT_NEAR(shell.distance(point), std::max(2 - norm(local), norm(local) - 6), 1e-13);
    double const r = std::hypot(local.x, local.y);
    double const depth = std::min({r - 1, 0.8 * (5 - r) + 0.6 * local.z, 4 - std::abs(local.z)});
    if (depth <= 0) continue;
    ++inside;
    ASSERT_NEAR(-funnel.distance(point), depth, 1e-13);
  }
  EXPECT_GT(inside, 1000);
}

TEST(Surfaces, TheSafetyDoesNotVanishBetweenSectionsOrOverAFlushHole) {
  Seen const stepped(
      alone(model::Polycone{{{0, -5}, {3, -5}, {3, 0}, {6, 0}, {6, 5}, {0, 5}}, {}}));
  EXPECT_NEAR(stepped.distance({1, 0, 0}), -2, 1e-14);

  model::Detector detector;
  std::size_t const block = add_solid(detector, Box{{3, 3, 3}});
  std::size_t const pit = add_solid(detector, Box{{2, 2, 1}});
  add_volume(detector, model::Boolean{subtract, {block, {}}, {pit, shifted({0, 0, 2})}});
  EXPECT_EQ(Seen(detector).distance({0, 0, 3}), 2);
}

TEST(Surfaces, TurnedPartsShareTheFacesAtWhichTheyTouch) {
  Dice dice;
  Matrix3<double> const rotation = dice.rotation();
  Vec3d const axis = rotation * Vec3d{0, 0, 1};
  model::Detector detector;
  std::size_t const disc = add_solid(detector, model::Cone{0.1, 0, 1, 0, 1, {}});
  model::Compound rod;
  for (int i = 0; i < 100; ++i) {
    Matrix3<double> const flip = scaling({1, 1, i % 2 == 0 ? 1.0 : -1.0});
    rod.parts.push_back({disc, {rotation * flip, 0.2 * i * axis}});
  }
  add_volume(detector, rod);
  Seen const seen(detector);
  EXPECT_EQ(seen.count<surfaces::Flat>(), 101U);
  EXPECT_EQ(seen.count<surfaces::Round>(), 1U);
  EXPECT_NEAR(seen.hit({{0, 0, 0}, axis}).distance, 19.9, 1e-12);
}

TEST(Surfaces, AThinWireIsHitFromAfar) {
  Seen const wire(alone(model::Cone{1e4, 0, 5e-4, 0, 5e-4, {}}));
  EXPECT_NEAR(wire.hit({{-1e5, 3e-4, 0}, {1, 0, 0}}).distance, 1e5 - 4e-4, 1e-10);
  EXPECT_EQ(wire.hit({{-1e5, 5.001e-4, 0}, {1, 0, 0}}).distance, never);
}

/// The message, or nothing if the detector is taken.
std::string refusal(model::Detector const& detector) try {
  Geometry const geometry(detector, Navigator::surfaces);
  return "";
} catch (InputError const& error) {
  return error.what();
}

TEST(Surfaces, RefuseATorusOrAMeshByName) {
  int refused = 0;
  for (SampleSolid sample : sample_solids()) {
    if (!has_torus_or_mesh(sample.detector)) continue;
    for (model::Solid& solid : sample.detector.solids) {
      if (has_torus_or_mesh({{}, {solid}, {}})) solid.name = "culprit";
    }
    EXPECT_TRUE(
        refusal(sample.detector).starts_with("this version does not support solid 'culprit'"))
        << sample.name;
    ++refused;
  }
  EXPECT_GT(refused, 5);
}

TEST(Surfaces, HolesNestFarDeeperThanTheStack) {
  model::Detector detector;
  std::size_t const bead = add_solid(detector, model::Sphere{0, 0.3, {}, {}, {}});
  model::Shape shape = Box{{0.05, 0.05, 0.05}};
  Dice dice;
  // Each box has two holes: the box before, and a bead.
  for (int i = 2; i < 5 * surfaces::hole_stack_size; ++i) {
    std::size_t const hole = add_solid(detector, shape);
    std::size_t const box = add_solid(detector, Box{0.05 * i * Vec3d{1, 1, 1}});
    std::size_t const shell = add_solid(detector, model::Boolean{subtract, {box, {}}, {hole, {}}});
    shape = model::Boolean{subtract, {shell, {}}, {bead, shifted(dice.point(0.05 * i))}};
  }
  add_volume(detector, shape);
  EXPECT_TRUE(navigators_agree(detector, 1000));
}

TEST(Surfaces, RefuseScalesThatCouldOverflow) {
  model::Detector detector;
  model::Shape shape = Box{{1, 1, 1}};
  for (int i = 0; i < 40; ++i) {
    shape = model::Compound{{{add_solid(detector, shape), {}, {1, 1e-9, 1}}}};
  }
  add_volume(detector, shape);
  EXPECT_NE(refusal(detector).find("scaled by more than"), std::string::npos);
}

TEST(Surfaces, OutlinesHaveUpToAThousandCorners) {
  Dice dice;
  EXPECT_TRUE(navigators_agree(alone(model::Polycone{random_star(dice, 1000), {}}), 100));
  EXPECT_NE(refusal(alone(model::Polycone{random_star(dice, 1001), {}})).find("1000 corners"),
            std::string::npos);
}

}  // namespace
}  // namespace shower
