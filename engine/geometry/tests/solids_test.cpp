#include <gtest/gtest.h>

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/host_memory.hpp"
#include "core/units.hpp"
#include "geometry/solids/solid_queries.hpp"
#include "geometry/solids/solid_store.hpp"
#include "geometry/surfaces/region_store.hpp"
#include "geometry/tests/oracle.hpp"
#include "geometry/tests/samples.hpp"

namespace shower {
namespace {

/// The last solid of a detector, as the navigator and as the oracle see it.
class Subject {
 public:
  explicit Subject(model::Detector detector, Navigator navigator = Navigator::solids)
      : detector_(std::move(detector)),
        store_(detector_),
        view_(store_.view(InHostMemory{})),
        solid_(store_.solid(index())) {
    if (navigator == Navigator::solids) return;
    view_.repertoire = Repertoire::surfaces;
    view_.regions = regions_.emplace(detector_, store_).view(InHostMemory{});
    solid_ = regions_->region(index());
  }
  Subject(Subject const&) = delete;
  Subject& operator=(Subject const&) = delete;
  ~Subject() = default;

  [[nodiscard]] bool contains(Vec3d point) const {
    return oracle::contains(detector_, index(), point);
  }
  [[nodiscard]] double distance(Vec3d point, double enough = never) const {
    return signed_distance(view_, solid_, point, enough);
  }
  [[nodiscard]] Hit hit(Ray const& ray, double enough = never) const {
    return next_hit(view_, solid_, ray, contains(ray.position), enough);
  }
  [[nodiscard]] Bounds const& bounds() const { return store_.bounds(index()); }
  [[nodiscard]] bool is_convex() const { return store_.is_convex(store_.solid(index())); }

  /// The height of the oracle's surface above `point` along `normal`, by bisection.
  [[nodiscard]] double surface_height(Vec3d point, Vec3d normal) const {
    double low = -1e-6;
    double high = 1e-6;
    bool const below = contains(along(point, low, normal));
    for (int i = 0; i < 24; ++i) {
      double const middle = (low + high) / 2;
      (contains(along(point, middle, normal)) == below ? low : high) = middle;
    }
    return low;
  }

 private:
  [[nodiscard]] std::size_t index() const { return detector_.solids.size() - 1; }

  model::Detector detector_;
  SolidStore store_;
  std::optional<surfaces::RegionStore> regions_;
  SolidsView view_;
  Solid solid_;
};

Subject subject_of(model::Shape const& shape) {
  model::Detector detector;
  add_volume(detector, shape);
  return Subject(detector);
}

class EverySolid : public testing::TestWithParam<SampleSolid> {
 protected:
  /// Half of the rays are parallel to an axis or a diagonal, where the formulas have special cases.
  Ray random_ray() {
    return {dice.point(6), dice.uniform(0, 1) < 0.5 ? dice.direction() : dice.lattice_direction()};
  }

  Subject subject{GetParam().detector, GetParam().navigator};
  Dice dice;
};

TEST_P(EverySolid, SignedDistanceIsNegativeInside) {
  int inside = 0;
  for (int i = 0; i < 20'000; ++i) {
    Vec3d const point = dice.point(8);
    ASSERT_EQ(subject.distance(point) < 0, subject.contains(point)) << point;
    inside += subject.contains(point);
  }
  EXPECT_GT(inside, 100);
}

TEST_P(EverySolid, NoSurfaceIsNearerThanTheSignedDistance) {
  for (int i = 0; i < 2000; ++i) {
    Vec3d const point = dice.point(6);
    double const radius = std::abs(subject.distance(point)) * (1 - 1e-9);
    for (int j = 0; j < 20; ++j) {
      Vec3d const direction = dice.direction();
      ASSERT_EQ(subject.contains(along(point, radius, direction)), subject.contains(point))
          << point;
      ASSERT_GE(subject.hit({point, direction}).distance, radius) << point << direction;
    }
  }
}

TEST_P(EverySolid, ARayMeetsNoSurfaceBeforeItsHit) {
  for (int i = 0; i < 2000; ++i) {
    Ray const ray = random_ray();
    bool const inside = subject.contains(ray.position);
    double const distance = subject.hit(ray).distance;
    ASSERT_TRUE(distance < never || !inside) << ray.position << ray.direction;
    for (int j = 0; j < 50; ++j) {
      double const way = dice.uniform(0, std::min(distance, 2 * sample_reach));
      ASSERT_EQ(subject.contains(along(ray.position, way, ray.direction)), inside)
          << ray.position << ray.direction;
    }
  }
}

TEST_P(EverySolid, AHitIsOnTheSurfaceAndHasItsNormal) {
  int hits = 0;
  for (int i = 0; i < 3000; ++i) {
    Ray const ray = random_ray();
    auto const [distance, normal, face] = subject.hit(ray);
    if (distance == never) continue;
    ++hits;
    Vec3d const point = along(ray.position, distance, ray.direction);
    bool const inside = subject.contains(ray.position);
    ASSERT_EQ(subject.contains(along(point, -2e-8, normal)), inside) << point;
    ASSERT_NE(subject.contains(along(point, 2e-8, normal)), inside) << point;
    ASSERT_NEAR(norm(normal), 1, 1e-14);
    ASSERT_GT(dot(normal, ray.direction), 0);
    ASSERT_TRUE(face >= 0 && face < face_count);

    constexpr double step = 1e-6;
    Vec3d const tangent = unit(cross(normal, dice.direction()));
    double const rise = subject.surface_height(along(point, step, tangent), normal) -
                        subject.surface_height(along(point, -step, tangent), normal);
    ASSERT_NEAR(rise / (2 * step), 0, 1e-6) << point << normal;
  }
  EXPECT_GT(hits, 100);
}

TEST_P(EverySolid, AnswersAlikeWithinWhatIsEnough) {
  for (int i = 0; i < 3000; ++i) {
    Ray const ray = random_ray();
    double const enough = dice.uniform(0, 4);
    double const whole = subject.hit(ray).distance;
    ASSERT_NEAR(std::min(subject.hit(ray, enough).distance, enough), std::min(whole, enough), 1e-8)
        << ray.position << ray.direction;
    double const distance = subject.distance(ray.position, enough);
    ASSERT_EQ(distance < 0, subject.contains(ray.position)) << ray.position;
    ASSERT_LE(std::abs(distance), whole + 1e-8) << ray.position << ray.direction;
  }
}

TEST_P(EverySolid, LiesWithinItsBounds) {
  Bounds const& bounds = subject.bounds();
  for (int i = 0; i < 20'000; ++i) {
    Vec3d const point = dice.point(8);
    if (!subject.contains(point)) continue;
    ASSERT_LE(max_component(bounds.low - point), 0) << point;
    ASSERT_LE(max_component(point - bounds.high), 0) << point;
  }
}

TEST_P(EverySolid, IsCalledConvexOnlyIfItIs) {
  bool has_dent = false;
  for (int i = 0; i < 20'000; ++i) {
    Vec3d const first = dice.point(5);
    Vec3d const second = dice.point(5);
    has_dent |= subject.contains(first) && subject.contains(second) &&
                !subject.contains(0.5 * (first + second));
  }
  EXPECT_FALSE(has_dent && subject.is_convex());
  if (GetParam().name.starts_with("convex")) {
    EXPECT_TRUE(subject.is_convex());
  }
}

INSTANTIATE_TEST_SUITE_P(Solids, EverySolid, testing::ValuesIn(sample_solids()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Surfaces, EverySolid, testing::ValuesIn(sample_regions()),
                         testing::PrintToStringParamName());

TEST(Solids, FacesThatAreNearlyInOnePlaneAreKept) {
  Dice dice;
  for (int i = 0; i < 480; ++i) {
    // A corner just off a slope, as rounded coordinates leave it.
    auto const [low, high, where] = dice.point(1) + Vec3d{3, 3, 0};
    double const middle = std::lerp(low, high, (where + 3) / 6) + std::pow(10, -(1 + i / 30));
    Subject const subject =
        i % 2 == 0
            ? subject_of(model::Polyhedra{{{0, -3}, {low, -3}, {middle, where}, {high, 3}, {0, 3}},
                                          4 + i % 3,
                                          {0, 2 * pi<>}})
            : subject_of(
                  model::Extrusion{{{-low, -3}, {-high, 3}, {high, 3}, {middle, where}, {low, -3}},
                                   {{-2, {0, 0}, 1}, {2, {0, 0}, 1}}});
    for (int j = 0; j < 200; ++j) {
      Vec3d const point = dice.point(5);
      ASSERT_EQ(subject.distance(point) <= 0, subject.contains(point)) << i;
    }
  }
}

TEST(Solids, TheDistanceIsExactInsideABoxAndATube) {
  Subject const box = subject_of(model::Box{{3, 4, 5}});
  Subject const tube = subject_of(model::Cone{4, 2, 5, 2, 5, {}});
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    Vec3d const point = dice.point(5);
    auto const [x, y, z] = abs(point);
    double const r = std::hypot(x, y);
    if (box.contains(point)) {
      ASSERT_EQ(-box.distance(point), std::min({3 - x, 4 - y, 5 - z}));
    }
    if (tube.contains(point)) {
      ASSERT_NEAR(-tube.distance(point), std::min({r - 2, 5 - r, 4 - z}), 1e-14);
    }
  }
}

TEST(Solids, AThinWireIsHitFromAfar) {
  Subject const wire = subject_of(model::Cone{1, 0, 5e-4, 0, 5e-4, {}});
  Hit const hit = wire.hit({{-1e5, 3e-4, 0}, {1, 0, 0}});
  EXPECT_NEAR(hit.distance, 1e5 - 4e-4, 1e-10);
  EXPECT_LT(norm(hit.normal - Vec3d{0.8, -0.6, 0}), 1e-6);
  EXPECT_EQ(wire.hit({{-1e5, 5.001e-4, 0}, {1, 0, 0}}).distance, never);
}

/// A row of 2^`levels` cubes of side 2, as a balanced tree of unions.
model::Detector row_of_cubes(int levels) {
  model::Detector detector;
  model::Shape shape = model::Box{{1, 1, 1}};
  for (int level = 0; level < levels; ++level) {
    std::size_t const half = add_solid(detector, shape);
    shape = model::Boolean{
        model::Operation::unite, {half, {}}, {half, shifted({std::ldexp(2.0, level), 0, 0})}};
  }
  add_volume(detector, shape);
  return detector;
}

TEST(Solids, AUnionIsLeftOnlyAtItsEnd) {
  EXPECT_NEAR(Subject(row_of_cubes(6)).hit({{0, 0, 0}, {1, 0, 0}}).distance, 127, 1e-6);
}

TEST(Solids, TheLargestBooleanFitsItsStack) {
  Subject const largest(row_of_cubes(boolean_stack_size - 1));
  EXPECT_EQ(largest.distance({2.0 * (max_boolean_primitives - 1), 0, 0}), -1);
  EXPECT_THROW(Subject{row_of_cubes(boolean_stack_size)}, InputError);
}

}  // namespace
}  // namespace shower
