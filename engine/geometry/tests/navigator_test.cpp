#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "geometry/geometry.hpp"
#include "geometry/navigation/trace.hpp"
#include "geometry/tests/oracle.hpp"
#include "geometry/tests/samples.hpp"

namespace shower {
namespace {

using model::Box;

/// Whether the oracle finds `volume` at a point or just beside it: a surface belongs to any side.
bool is_at(model::Detector const& detector, std::size_t volume, Vec3d point) {
  if (oracle::volume_at(detector, point) == volume) return true;
  Dice dice;
  for (int i = 0; i < 2000; ++i) {
    if (oracle::volume_at(detector, point + dice.point(1e-6)) == volume) return true;
  }
  return false;
}

/// Traces a ray, and asks the oracle about points along each segment and beyond the last.
testing::AssertionResult traces_correctly(model::Detector const& detector, Geometry const& geometry,
                                          Ray const& ray, std::size_t most_segments) {
  auto const failure = [&] {
    return testing::AssertionFailure() << "from " << ray.position << " along " << ray.direction;
  };
  std::vector<Segment> const segments = trace(geometry, ray.position, ray.direction);
  if (segments.size() > most_segments) return failure() << ": " << segments.size() << " segments";
  double start = 0;
  for (auto const& [volume, length] : segments) {
    if (!(length >= 0 && length < never)) return failure() << ": a length of " << length;
    for (double const share : {1e-4, 0.13, 0.31, 0.52, 0.71, 0.87, 1 - 1e-4}) {
      Vec3d const point = along(ray.position, start + share * length, ray.direction);
      if (length > 1e-6 && !is_at(detector, volume, point)) {
        return failure() << ": " << point << " is not in volume " << volume;
      }
    }
    start += length;
  }
  if (oracle::volume_at(detector, along(ray.position, start + 1e-5, ray.direction))) {
    return failure() << ": it stops in the world, after " << start;
  }
  return testing::AssertionSuccess();
}

Ray in_world_frame(GeometryView const& view, Location location) {
  while (location.placement != view.world) go_up(view, location);
  return location;
}

/// Moves as a scattering track does, with a new direction after each step, even on a boundary.
testing::AssertionResult walks_correctly(model::Detector const& detector, double reach,
                                         int step_count, Navigator navigator = Navigator::solids) {
  Geometry const geometry(detector, navigator);
  GeometryView const view = geometry.view();
  Dice dice;
  Location location{};
  bool inside = false;
  for (int i = 0; i < step_count; ++i) {
    if (!inside || i % 50 == 0)
      inside = locate(view, {dice.point(reach), dice.direction()}, location);
    if (!inside) continue;
    location.direction = dice.direction();
    std::uint32_t const index = volume_index(view, location);
    Volume const& volume = view.volumes[index];
    auto const [start, direction] = in_world_frame(view, location);

    double const limit = dice.uniform(0, reach);
    double const safe = safety(view, volume, location.position, limit);
    Boundary const boundary = next_boundary(view, volume, location, limit);
    double const step = std::min(boundary.distance, limit);
    if (safe < 0 || safe > boundary.distance + 1e-8 ||
        !is_at(detector, index, along(start, safe, dice.direction())) ||
        !is_at(detector, index, along(start, dice.uniform(0, step), direction))) {
      return testing::AssertionFailure() << "from " << start << " along " << direction
                                         << ": safety " << safe << ", step " << step;
    }
    location.position = along(location.position, step, location.direction);
    if (step < limit) inside = cross(view, location, boundary);
    if (inside &&
        norm(in_world_frame(view, location).position - along(start, step, direction)) > 1e-8) {
      return testing::AssertionFailure() << "a crossing moves the track from " << start;
    }
  }
  return testing::AssertionSuccess();
}

class PlacedSolid : public testing::TestWithParam<SampleSolid> {
 protected:
  static model::Detector placed(model::Transform const& transform, double world = 12) {
    model::Detector detector = GetParam().detector;
    add_volume(detector, Box{{world, world, world}}, {{0, transform}});
    return detector;
  }

  Dice dice;
};

TEST_P(PlacedSolid, IsTracedWhenTurnedAndMirrored) {
  Matrix3<double> const mirror{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
  model::Detector const detector = placed({dice.rotation() * mirror, {1, -0.5, 0.25}});
  Geometry const geometry(detector, GetParam().navigator);
  for (int i = 0; i < 1000; ++i) {
    ASSERT_TRUE(traces_correctly(detector, geometry, {dice.point(6), dice.direction()}, 20));
  }
}

TEST_P(PlacedSolid, IsTracedAlongItsFacesAndThroughItsEdges) {
  model::Detector const detector = placed({});
  Geometry const geometry(detector, GetParam().navigator);
  for (int i = 0; i < 5000; ++i) {
    Vec3d const direction = dice.lattice_direction();
    Vec3d const start = along(dice.lattice_point(6), i % 2 == 0 ? 0.0 : -5.0, direction);
    ASSERT_TRUE(traces_correctly(detector, geometry, {start, direction}, 20));
  }
}

TEST_P(PlacedSolid, IsTracedByGrazingRays) {
  model::Transform const transform{dice.rotation(), {1, 0, 0}};
  model::Detector const detector = placed(transform, 20);
  Geometry const geometry(detector, GetParam().navigator);
  for (int i = 0; i < 3000; ++i) {
    double const tilt = std::pow(10, dice.uniform(-17, -6));
    Vec3d const direction = unit(dice.lattice_direction() + dice.point(tilt));
    Vec3d const target = transform.rotation * dice.lattice_point(5) + transform.translation;
    Ray ray{{}, transform.rotation * direction};
    ray.position = along(target + dice.point(2e-10), -7.0, ray.direction);
    ASSERT_TRUE(traces_correctly(detector, geometry, ray, 20));
  }
}

TEST_P(PlacedSolid, IsHitFromAKilometreAway) {
  model::Detector const detector = placed({dice.rotation(), {0, 0, 0}}, 2e5);
  Geometry const geometry(detector, GetParam().navigator);
  for (int i = 0; i < 500; ++i) {
    Vec3d const direction = dice.direction();
    Ray const ray{along(dice.point(4), -1e5, direction), direction};
    ASSERT_TRUE(traces_correctly(detector, geometry, ray, 20));
  }
}

TEST_P(PlacedSolid, HoldsAScatteringTrack) {
  EXPECT_TRUE(
      walks_correctly(placed({dice.rotation(), {1, 0, 0}}), 6, 10'000, GetParam().navigator));
}

TEST_P(PlacedSolid, IsFilledByADaughterOfTheSameShape) {
  model::Detector detector = GetParam().detector;
  add_volume(detector, detector.solids.back().shape, {{0, {}}});
  add_volume(detector, Box{{12, 12, 12}}, {{1, {dice.rotation(), {1, 0, 0}}}});
  Geometry const geometry(detector, GetParam().navigator);
  for (int i = 0; i < 1000; ++i) {
    for (auto const [volume, length] : trace(geometry, dice.point(6), dice.direction())) {
      ASSERT_NE(volume, 1U) << "for " << length << " cm";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Navigator, PlacedSolid, testing::ValuesIn(sample_solids()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Surfaces, PlacedSolid, testing::ValuesIn(sample_regions()),
                         testing::PrintToStringParamName());

/// Three levels, each of which holds three turned copies of the one below, one of them mirrored.
model::Detector nested_detector() {
  Dice dice;
  model::Detector detector;
  std::size_t inner = add_volume(detector, model::Cone{0.6, 0.2, 0.7, 0, 0.5, {}});
  double radius = 1;
  for (int level = 0; level < 3; ++level, radius *= 3.4) {
    std::vector<model::Placement> daughters;
    for (double const side : {-1, 0, 1}) {
      Matrix3<double> const mirror{{side == 0 ? -1.0 : 1.0, 0, 0}};
      daughters.push_back({inner, {dice.rotation() * mirror, {2 * side * radius, 0, 0}}});
    }
    inner = add_volume(detector, Box{{3 * radius, radius, radius}}, daughters);
  }
  return detector;
}

/// Bricks of two kinds that fill the world with no gap, in walls that are each placed four times.
model::Detector brick_detector() {
  model::Detector detector;
  add_volume(detector, Box{{1, 1, 1}});
  add_volume(detector, Box{{1, 1, 1}});
  std::vector<model::Placement> bricks;
  for (int i = 0; i < 16; ++i) {
    int const row = i / 4;
    bricks.push_back(
        {static_cast<std::size_t>((i + row) % 2), shifted({2.0 * (i % 4) - 3, 2.0 * row - 3, 0})});
  }
  std::size_t const wall = add_volume(detector, Box{{4, 4, 1}}, bricks);
  Matrix3<double> const quarter_turn{{0, -1, 0}, {1, 0, 0}};
  add_volume(detector, Box{{4, 4, 4}},
             {{wall, shifted({0, 0, -3})},
              {wall, {quarter_turn, {0, 0, -1}}},
              {wall, shifted({0, 0, 1})},
              {wall, {quarter_turn, {0, 0, 3}}}});
  return detector;
}

/// Concentric shells that touch, each cut into six sectors.
model::Detector barrel_detector() {
  model::Detector detector;
  std::vector<model::Placement> sectors;
  for (double const inner : {0, 2, 3}) {
    double const outer = std::max(2.0, inner + 1);
    for (int i = 0; i < 6; ++i) {
      model::Wedge const wedge{i * std::numbers::pi / 3, std::numbers::pi / 3};
      sectors.push_back(
          {add_volume(detector, model::Cone{4, inner, outer, inner, outer, wedge}), {}});
    }
  }
  add_volume(detector, Box{{5, 5, 5}}, sectors);
  return detector;
}

/// Layers of every round kind about a turned and shifted axis, and things that stray from it.
model::Detector layers_detector() {
  Dice dice;
  model::Detector detector;
  model::Transform const frame{dice.rotation(), {0.3, -0.2, 0.1}};
  std::vector<model::Placement> daughters;
  auto const place = [&](model::Shape const& shape, model::Transform const& local = {}) {
    daughters.push_back({add_volume(detector, shape),
                         {frame.rotation * local.rotation,
                          frame.rotation * local.translation + frame.translation}});
  };
  auto const tube = [](double inner, double outer) {
    return model::Cone{2, inner, outer, inner, outer, {}};
  };
  auto const band = [](double r) {
    return std::vector<model::Corner>{{r, -2}, {r + 0.1, -2}, {r + 0.15, 2}, {r + 0.05, 2}};
  };
  for (int i = 0; i < 8; ++i) place(tube(0.5 + 0.1 * i, 0.6 + 0.1 * i));
  place(model::Polycone{band(1.3), model::Wedge{1, 4}});
  place(model::Polyhedra{band(1.5), 7, {0, 2 * std::numbers::pi}});
  place(model::Torus{0, 0.1, 2, {}});
  place(tube(2.2, 2.25), shifted({0.08, 0, 0}));
  place(tube(2.5, 2.55),
        {{{1, 0, 0}, {0, math::sqrt(0.9984), -0.04}, {0, 0.04, math::sqrt(0.9984)}}, {0, 0, 0}});
  for (auto const operation : {model::Operation::unite, model::Operation::subtract}) {
    double const r = operation == model::Operation::unite ? 2.7 : 3;
    place(model::Boolean{operation,
                         {add_solid(detector, tube(r, r + 0.1)), {}},
                         {add_solid(detector, Box{{0.1, 0.1, 0.5}}), shifted({r + 0.1, 0, 0})}});
  }
  place(Box{{0.2, 0.2, 1}});
  place(Box{{0.1, 1, 1}}, shifted({-3.3, 0, 0}));
  add_volume(detector, Box{{6, 6, 6}}, daughters);
  return detector;
}

model::Detector onion_detector() {
  model::Detector detector;
  std::vector<model::Placement> shells;
  shells.reserve(12);
  for (int i = 0; i < 12; ++i) {
    shells.push_back({add_volume(detector, model::Sphere{0.3 * i, 0.3 * i + 0.2, {}, {}, {}}),
                      shifted({0.5, 0, -0.25})});
  }
  add_volume(detector, Box{{6, 6, 6}}, shells);
  return detector;
}

/// Many turned daughters of very different sizes, about `centre`.
model::Detector crowd_detector(Vec3d centre) {
  Dice dice;
  model::Detector detector;
  std::vector<model::Placement> daughters;
  for (int i = 0; i < 343; ++i) {
    double const size = 0.55 * std::exp2(dice.uniform(-4, 0));
    std::size_t const volume = i % 2 == 0
                                   ? add_volume(detector, Box{{size, size, size}})
                                   : add_volume(detector, model::Cone{size, 0, size, 0, size, {}});
    int const row = i / 7 % 7;
    int const layer = i / 49;
    Vec3d const cell{i % 7 - 3.0, row - 3.0, layer - 3.0};
    daughters.push_back({volume, {dice.rotation(), centre + 2.0 * cell}});
  }
  add_volume(detector, Box{abs(centre) + Vec3d{8, 8, 8}}, daughters);
  return detector;
}

TEST(Navigator, TracesNestedTurnedAndMirroredVolumes) {
  model::Detector const detector = nested_detector();
  Geometry const geometry(detector);
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    Vec3d const start = dice.point(10);
    ASSERT_TRUE(traces_correctly(detector, geometry, {start, unit(dice.point(3) - start)}, 60));
  }
  EXPECT_TRUE(walks_correctly(detector, 4, 50'000));
}

TEST(Navigator, TracesVolumesThatTouch) {
  for (model::Detector const& detector : {brick_detector(), barrel_detector()}) {
    Geometry const geometry(detector);
    Dice dice;
    for (int i = 0; i < 3000; ++i) {
      ASSERT_TRUE(traces_correctly(detector, geometry, {dice.point(3), dice.direction()}, 20));
      ASSERT_TRUE(traces_correctly(detector, geometry,
                                   {dice.lattice_point(3), dice.lattice_direction()}, 20));
    }
    EXPECT_TRUE(walks_correctly(detector, 4, 30'000));
  }
}

TEST(Navigator, FindsConcentricLayersByTheirRadius) {
  for (auto const& [detector, roundness] :
       {std::pair{layers_detector(), 0}, {onion_detector(), 1}}) {
    Geometry const geometry(detector);
    GeometryView const view = geometry.view();
    RadialFrame const frame = view.grids[view.volumes[detector.volumes.size() - 1].grid].frame;
    ASSERT_NE(frame.placement, no_index);
    EXPECT_EQ(frame.roundness, roundness);
    Dice dice;
    for (int i = 0; i < 1500; ++i) {
      ASSERT_TRUE(traces_correctly(detector, geometry, {dice.point(4), dice.direction()}, 80));
    }
    EXPECT_TRUE(walks_correctly(detector, 3, 20'000));
  }
}

TEST(Navigator, WalksVolumesThatTouchBySurfaces) {
  for (model::Detector const& detector : {brick_detector(), barrel_detector(), nested_detector()}) {
    EXPECT_TRUE(walks_correctly(detector, 4, 30'000, Navigator::surfaces));
  }
}

TEST(Navigator, CrossesCoincidentFacesInOneStep) {
  Geometry const geometry(brick_detector());
  Dice dice;
  for (int i = 0; i < 3000; ++i) {
    std::size_t previous = 2;
    for (auto const [volume, length] : trace(geometry, dice.point(4), dice.direction())) {
      ASSERT_LT(volume, 2U);
      ASSERT_NE(std::exchange(previous, volume), volume);
    }
  }
}

TEST(Navigator, EntersABooleanBeyondTheFaceOfAFlushHole) {
  model::Detector detector;
  std::size_t const block = add_solid(detector, Box{{3, 3, 3}});
  std::size_t const pit = add_solid(detector, Box{{2, 2, 1}});
  std::size_t const cup = add_volume(
      detector, model::Boolean{model::Operation::subtract, {block, {}}, {pit, shifted({0, 0, 2})}});
  add_volume(detector, Box{{9, 9, 9}}, {{cup, {}}});
  Geometry const geometry(detector);
  GeometryView const view = geometry.view();
  Dice dice;
  for (int i = 0; i < 200; ++i) {
    Location location{};
    ASSERT_TRUE(locate(view, {Vec3d{0, 0, 5} + dice.point(1), {0, 0, -1}}, location));
    Boundary const floor = next_boundary(view, view.volumes[cup + 1], location, never);
    location.position = along(location.position, floor.distance, location.direction);
    ASSERT_TRUE(cross(view, location, floor));
    ASSERT_EQ(volume_index(view, location), cup);
    ASSERT_GT(safety(view, view.volumes[cup], location.position, 1), view.solids.push / 2);
  }
}

TEST(Navigator, TheLastOfOverlappingSiblingsHoldsAPoint) {
  Dice dice;
  for (int trial = 0; trial < 20; ++trial) {
    model::Detector detector;
    std::vector<model::Placement> heap;
    for (int i = 0; i < 6; ++i) {
      double const size = dice.uniform(1, 4);
      heap.push_back({add_volume(detector, Box{{size, size, size}}), shifted(dice.point(0.5))});
    }
    // The same solid twice in one place has no surface within the other.
    heap.push_back({add_volume(detector, Box{{1, 1, 1}}), shifted({6, 0, 0})});
    heap.push_back({add_volume(detector, Box{{1, 1, 1}}), shifted({6, 0, 0})});
    add_volume(detector, Box{{8, 8, 8}}, heap);
    Geometry const geometry(detector);
    for (int i = 0; i < 500; ++i) {
      Vec3d const point = i % 10 == 0 ? Vec3d{6, 0, 0} + dice.point(1) : dice.point(4);
      ASSERT_EQ(trace(geometry, point, dice.direction()).at(0).volume,
                oracle::volume_at(detector, point));
    }
  }
}

TEST(Navigator, LeavesAVolumeForTheLastSiblingWithinTheMother) {
  model::Detector detector;
  std::size_t const left = add_volume(detector, Box{{1, 1, 4}});
  std::size_t const right = add_volume(detector, Box{{1, 1, 4}});
  std::size_t const plug = add_volume(detector, Box{{1, 1, 0.5}});
  // The first two reach out of their mother, and the third lies in the second.
  std::size_t const mother = add_volume(
      detector, Box{{2, 1, 3}},
      {{left, shifted({-1, 0, 0})}, {right, shifted({1, 0, 0})}, {plug, shifted({1, 0, -2})}});
  std::size_t const world = add_volume(detector, Box{{9, 9, 9}}, {{mother, {}}});
  Geometry const geometry(detector);
  auto const after_left = [&](double z, Vec3d direction) {
    return trace(geometry, {-1, 0, z}, unit(direction)).at(1).volume;
  };
  EXPECT_EQ(after_left(0, {1, 0, 0}), right);
  EXPECT_EQ(after_left(-2, {1, 0, 0}), plug);
  EXPECT_EQ(after_left(2.5, {1, 0, 1}), world);
  EXPECT_EQ(trace(geometry, {1, 0, 2.5}, unit(Vec3d{-1, 0, 1})).at(1).volume, world);
}

TEST(Navigator, FindsEachOfManyDaughtersEvenFarFromTheOrigin) {
  // At 1e6 cm the boxes of the BVH are coarser than the smallest daughters.
  for (Vec3d const centre : {Vec3d{0, 0, 0}, Vec3d{1e6, -3e5, 7e4}}) {
    model::Detector const detector = crowd_detector(centre);
    Geometry const geometry(detector);
    Dice dice;
    for (model::Placement const& daughter : detector.volumes.back().daughters) {
      Vec3d const direction =
          daughter.volume % 3 == 0 ? dice.lattice_direction() : dice.direction();
      Ray const ray{along(daughter.transform.translation, -1.9, direction), direction};
      ASSERT_TRUE(traces_correctly(detector, geometry, ray, 40));
      ASSERT_EQ(std::ranges::count(trace(geometry, ray.position, direction), daughter.volume,
                                   &Segment::volume),
                1);
    }
  }
  EXPECT_TRUE(walks_correctly(crowd_detector({0, 0, 0}), 7, 3000));
}

TEST(Navigator, SafetyIsExactBetweenSlabs) {
  model::Detector detector;
  std::size_t const slab = add_volume(detector, Box{{0.5, 50, 50}});
  std::vector<model::Placement> slabs;
  for (int i = -10; i <= 10; ++i) slabs.push_back({slab, shifted({3.0 * i, 0, 0})});
  add_volume(detector, Box{{50, 50, 50}}, slabs);
  Geometry const geometry(detector);
  GeometryView const view = geometry.view();
  Dice dice;
  for (int i = 0; i < 2000; ++i) {
    Vec3d const point = dice.point(30);
    Location location{};
    ASSERT_TRUE(locate(view, {point, {1, 0, 0}}, location));
    ASSERT_NEAR(safety(view, view.volumes[volume_index(view, location)], location.position, 10),
                std::abs(std::abs(std::remainder(point.x, 3)) - 0.5), 2 * view.solids.push);
  }
}

TEST(Navigator, AStartOnASurfaceBelongsToTheSideAhead) {
  model::Detector detector;
  std::size_t const block = add_volume(detector, Box{{1, 1, 1}});
  std::size_t const world = add_volume(detector, Box{{2, 2, 2}}, {{block, {}}});
  Geometry const geometry(detector);
  EXPECT_EQ(trace(geometry, {1, 0, 0}, {-1, 0, 0}).at(0).volume, block);
  EXPECT_EQ(trace(geometry, {1, 0, 0}, {1, 0, 0}).at(0).volume, world);
  EXPECT_EQ(trace(geometry, {2, 0, 0}, {-1, 0, 0}).size(), 3U);
  EXPECT_TRUE(trace(geometry, {2, 0, 0}, {1, 0, 0}).empty());
  EXPECT_TRUE(trace(geometry, {3, 0, 0}, {-1, 0, 0}).empty());
}

TEST(Navigator, TheLorentzForceIsTheSameInEveryFrame) {
  Geometry const geometry(nested_detector());
  GeometryView const view = geometry.view();
  Vec3d const field{0.3, -1, 2};
  Dice dice;
  std::set<std::uint32_t> volumes;
  for (int i = 0; i < 5000; ++i) {
    Ray const ray{dice.point(4), dice.direction()};
    Location location{};
    ASSERT_TRUE(locate(view, ray, location));
    volumes.insert(volume_index(view, location));
    location.direction = cross(
        location.direction, axial_vector_in(view, location.placement, location.ancestors, field));
    ASSERT_LT(norm(in_world_frame(view, location).direction - cross(ray.direction, field)), 1e-13);
  }
  EXPECT_EQ(volumes.size(), 4U);
}

/// Each level holds the one below 16 times in a row, which takes 4 bits of the path. The rows run
/// along x, y and z in turn.
model::Detector deep_detector(int levels) {
  model::Detector detector;
  Vec3d half{1e-3, 1e-3, 1e-3};
  std::size_t inner = add_volume(detector, Box{half});
  for (int level = 0; level < levels; ++level) {
    int const axis = level % 3;
    Vec3d const pitch{axis == 0 ? half.x : 0, axis == 1 ? half.y : 0, axis == 2 ? half.z : 0};
    std::vector<model::Placement> row;
    for (int i = -15; i <= 15; i += 2) row.push_back({inner, shifted(1.0 * i * pitch)});
    half = half + 15.0 * pitch;
    inner = add_volume(detector, Box{half}, row);
  }
  return detector;
}

TEST(Navigator, APathMayUseAllOfItsBitsButNoMore) {
  Geometry const geometry(deep_detector(17));
  GeometryView const view = geometry.view();
  Dice dice;
  for (int i = 0; i < 200; ++i) {
    Vec3d const point = dice.point(1000);
    Location location{};
    ASSERT_TRUE(locate(view, {point, {1, 0, 0}}, location));
    ASSERT_EQ(volume_index(view, location), 0U);
    ASSERT_LT(norm(in_world_frame(view, location).position - point), 2 * view.solids.push);
  }
  EXPECT_THROW(Geometry{deep_detector(18)}, InputError);
}

TEST(Navigator, VolumesShareAMediumIfMaterialAndCutsAgree) {
  model::Detector detector = nested_detector();
  detector.volumes[1].material = 1;
  detector.volumes[2].cuts.photon = 1;
  Geometry const geometry(detector);
  EXPECT_EQ(geometry.media().size(), 3U);
  for (std::size_t i = 0; i < detector.volumes.size(); ++i) {
    EXPECT_EQ(geometry.media().at(geometry.view().volumes[i].medium),
              (Medium{detector.volumes[i].material, detector.volumes[i].cuts}));
  }
}

}  // namespace
}  // namespace shower
