// The reading of Geant4's geometry, with no run manager.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <G4AssemblyStore.hh>
#include <G4GeometryManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4Navigator.hh>
#include <G4PVDivision.hh>
#include <G4PVReplica.hh>
#include <G4PhysicalVolumeStore.hh>
#include <G4ReflectedSolid.hh>
#include <G4ReflectionFactory.hh>
#include <G4TransportationManager.hh>
#include <G4Tubs.hh>
#include <G4VExceptionHandler.hh>
#include <Randomize.hh>
#include <sstream>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/geometry/aimed_rays.hpp"
#include "geant4/offload/geometry/own_random.hpp"
#include "geant4/offload/geometry/ray_check.hpp"
#include "geant4/tests/random_geometry.hpp"
#include "geant4/tests/volumes.hpp"
#include "geometry/geometry.hpp"
#include "geometry/navigation/trace.hpp"

namespace showerbench {
namespace {

using namespace shower;
using namespace shower::g4;
using testing::HasSubstr;
using testing::ThrowsMessage;

ExportedDetector close_and_export(G4VPhysicalVolume* world) {
  G4TransportationManager::GetTransportationManager()->SetWorldForTracking(world);
  G4GeometryManager::GetInstance()->OpenGeometry();
  G4GeometryManager::GetInstance()->CloseGeometry();
  return export_detector();
}

/// A stretch of a ray in one logical volume and one material.
struct Leg {
  G4LogicalVolume const* logical;
  G4Material const* material;
  double length;  ///< In mm.
};

/// The navigators may differ in steps that are shorter than this, and in how they split a leg.
constexpr double shortest_leg = 1e-4 * mm;

void extend(std::vector<Leg>& legs, Leg const& leg) {
  if (!legs.empty() && (leg.length < shortest_leg || (legs.back().logical == leg.logical &&
                                                      legs.back().material == leg.material))) {
    legs.back().length += leg.length;
  } else if (leg.length >= shortest_leg) {
    legs.push_back(leg);
  }
}

std::vector<Leg> geant4_legs(G4Navigator& navigator, AimedRay const& ray) {
  std::vector<Leg> legs;
  G4ThreeVector point = ray.origin;
  auto const* physical = navigator.LocateGlobalPointAndSetup(point, &ray.direction, false, false);
  for (int steps = 0; physical != nullptr && steps < 10'000; ++steps) {
    G4LogicalVolume const* const logical = physical->GetLogicalVolume();
    G4Material const* const matter = logical->GetMaterial();
    double safety = 0;
    double const step = navigator.ComputeStep(point, ray.direction, kInfinity, safety);
    extend(legs, {logical, matter, step});
    point += step * ray.direction;
    navigator.SetGeometricallyLimitedStep();
    physical = navigator.LocateGlobalPointAndSetup(point, &ray.direction, true, false);
  }
  return legs;
}

std::vector<Leg> engine_legs(ExportedDetector const& exported, Geometry const& geometry,
                             AimedRay const& ray) {
  std::vector<Leg> legs;
  for (auto const [index, length] :
       trace(geometry, from_geant4(ray.origin, cm), from_geant4(ray.direction))) {
    extend(legs, {exported.logical[index],
                  exported.materials[exported.detector.volumes[index].material], length * cm});
  }
  return legs;
}

bool are_alike(std::vector<Leg> const& ours, std::vector<Leg> const& theirs) {
  return std::ranges::equal(ours, theirs, [](Leg const& a, Leg const& b) {
    return a.logical == b.logical && a.material == b.material &&
           std::abs(a.length - b.length) < 3 * shortest_leg;
  });
}

/// Geant4's steps sometimes pass a surface that its solids know of. So wherever two rays part, it
/// is asked where a point is. Empty if it always answers as the engine does.
std::string first_misplaced_point(G4Navigator& navigator, AimedRay const& ray,
                                  std::vector<Leg> const& ours, std::vector<Leg> const& theirs) {
  std::vector<double> ends{0};
  for (auto const* legs : {&ours, &theirs}) {
    for (double gone = 0; Leg const& leg : *legs) ends.push_back(gone += leg.length);
  }
  std::ranges::sort(ends);
  auto our = ours.begin();
  double our_end = our->length;
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (ends[i] - ends[i - 1] < 10 * shortest_leg) continue;
    double const middle = (ends[i - 1] + ends[i]) / 2;
    while (our_end < middle && our + 1 != ours.end()) our_end += (++our)->length;
    if (our_end < middle) break;
    G4ThreeVector const point = ray.origin + middle * ray.direction;
    auto const* const physical = navigator.LocateGlobalPointAndSetup(point, nullptr, false);
    G4LogicalVolume const* const logical = physical ? physical->GetLogicalVolume() : nullptr;
    if (logical == our->logical && logical->GetMaterial() == our->material) continue;
    std::ostringstream text;
    text << "at " << point << " the engine is in " << our->logical->GetName() << ", and Geant4 in "
         << (logical ? logical->GetName() : "nothing");
    return text.str();
  }
  return {};
}

/// Geant4's navigator gives up on a few rays. That says nothing of the engine's.
struct GivingUp final : G4VExceptionHandler {
  struct GaveUp {};

  G4bool Notify(char const* /*origin*/, char const* /*code*/, G4ExceptionSeverity severity,
                char const* description) override {
    if (severity == EventMustBeAborted) throw GaveUp{};
    if (severity != JustWarning) throw std::runtime_error(description);
    return false;
  }
};

TEST(RandomGeometries, RaysAreGeant4s) {
  [[maybe_unused]] auto const* const handler = new GivingUp;  // It registers itself.
  char const* const asked = std::getenv("SHOWERBENCH_GEOMETRIES");
  int const geometries = asked != nullptr ? std::atoi(asked) : 100;
  std::set<std::string> kinds;
  double rays = 0;
  double parted = 0;
  for (int seed = 0; seed < geometries; ++seed) {
    SCOPED_TRACE(seed);
    RandomGeometry made = random_geometry(seed);
    kinds.merge(made.kinds);
    ExportedDetector const exported = close_and_export(made.world);
    Geometry const geometry(exported.detector);
    G4Navigator navigator;
    navigator.SetWorldVolume(made.world);
    navigator.SetPushVerbosity(false);
    OwnRandom random(seed);
    std::vector<AimedRay> const aimed = aim_rays(*made.world);
    for (int i = 0; i < 600; ++i, ++rays) {
      // Right across the world, through a point in some volume.
      AimedRay ray{aimed[random.below(aimed.size())].origin, random.direction()};
      if (ray.origin.mag() < 2 * made.reach) ray.origin -= 2 * made.reach * ray.direction;
      std::vector<Leg> const ours = engine_legs(exported, geometry, ray);
      std::vector<Leg> theirs;
      try {
        theirs = geant4_legs(navigator, ray);
      } catch (GivingUp::GaveUp) {
        navigator.ResetStackAndState();
      }
      if (are_alike(ours, theirs)) continue;
      ++parted;
      EXPECT_EQ(first_misplaced_point(navigator, ray, ours, theirs), "");
    }
    G4GeometryManager::GetInstance()->OpenGeometry();
    G4ReflectionFactory::Instance()->Clean();
    G4AssemblyStore::Clean();
    G4PhysicalVolumeStore::Clean();
    G4LogicalVolumeStore::Clean();
  }
  RecordProperty("parted", static_cast<int>(parted));
  EXPECT_LT(parted, 0.01 * rays);
  // 29 classes of solid, replicas on five axes and divisions on four, and six other ways to place.
  EXPECT_EQ(kinds.size(), 29 + 9 + 6) << testing::PrintToString(kinds);
}

/// A metre of air with a row of iron cells, the last of which holds a speck in a sleeve.
class Reading : public testing::Test {
 protected:
  Reading() {
    place(speck, sleeve, G4Translate3D(1 * mm, 0, 0));
    for (int i = 0; i < 200; ++i) {
      place(i == 199 ? last : cell, air, G4Translate3D((i - 100) * 4.5 * mm, 0, 0), i);
    }
    place(sleeve, last, G4RotateZ3D(1));
  }

  static model::Volume& volume_in(ExportedDetector& exported, G4LogicalVolume const* logical) {
    return exported.detector
        .volumes[std::ranges::find(exported.logical, logical) - exported.logical.begin()];
  }

  /// The check's message, after `spoil` has had the reading.
  std::string verdict_on(std::function<void(ExportedDetector&)> const& spoil) {
    ExportedDetector exported = close_and_export(world);
    spoil(exported);
    try {
      check_rays(exported);
    } catch (InputError const& error) {
      return error.what();
    }
    return "accepted";
  }

  [[nodiscard]] auto exporting() const {
    return [this] { close_and_export(world); };
  }

  G4LogicalVolume* air = box("air", "G4_AIR", {50 * cm, 50 * cm, 50 * cm});
  G4VPhysicalVolume* world = place(air, nullptr);
  G4LogicalVolume* cell = box("cell", "G4_Fe", {2 * mm, 2 * mm, 2 * mm});
  G4LogicalVolume* last = box("last", "G4_Fe", {2 * mm, 2 * mm, 2 * mm});
  G4LogicalVolume* sleeve =
      volume(new G4Tubs("sleeve", 0, 1.5 * mm, 1 * mm, 0, 360 * deg), "G4_Si");
  G4LogicalVolume* speck = box("speck", "G4_Pb", {1 * um, 2 * um, 3 * um});
};

TEST_F(Reading, CheckCatchesASpeckThatIsMisread) {
  auto const solid = [&](ExportedDetector& exported) -> model::Box& {
    return std::get<model::Box>(exported.detector.solids[volume_in(exported, speck).solid].shape);
  };
  auto const placement = [&](ExportedDetector& exported) -> model::Transform& {
    return volume_in(exported, sleeve).daughters.at(0).transform;
  };
  EXPECT_THAT(
      verdict_on([&](auto& exported) { solid(exported).half.z *= 1.05; }),
      testing::AllOf(HasSubstr("misread the volume 'speck'"), HasSubstr("only the engine")));
  EXPECT_THAT(verdict_on([&](auto& exported) { solid(exported).half.y *= 0.95; }),
              testing::AllOf(HasSubstr("'speck'"), HasSubstr("only Geant4")));
  EXPECT_THAT(verdict_on([&](auto& exported) { placement(exported).translation.x *= -1; }),
              HasSubstr("'speck'"));
  EXPECT_THAT(verdict_on([&](auto& exported) {
                placement(exported).rotation = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}};
              }),
              HasSubstr("'speck'"));
  EXPECT_THAT(verdict_on([&](auto& exported) {
                volume_in(exported, speck).material = volume_in(exported, cell).material;
              }),
              HasSubstr("Geant4 has G4_Pb and the engine G4_Fe"));
}

TEST_F(Reading, CheckCatchesOneMisplacedCopyOfMany) {
  EXPECT_THAT(verdict_on([&](auto& exported) {
                volume_in(exported, air).daughters.at(57).transform.translation.y += 0.3;
              }),
              HasSubstr("'cell', copy 57"));
}

TEST_F(Reading, CheckAllowsOverlaps) {
  for (int i = 0; i < 5; ++i) place(cell, air, G4Translate3D(i * 3 * mm, 1 * mm, 0));
  place(cell, last, G4Translate3D(0, 3.5 * mm, 0));
  EXPECT_NO_THROW(close_and_export(world));
}

TEST_F(Reading, LeavesGeant4AsItWas) {
  auto* const copies = new Copies;
  for (int i = 0; i < 4; ++i) {
    G4VSolid* const solid = new G4Box("chip", 1 * mm, 1 * mm, 0.1 * mm);
    copies->list.push_back({G4TranslateZ3D(i * 0.3 * mm), [solid] { return solid; },
                            material(i == 0 ? "G4_Si" : "G4_Pb")});
  }
  G4LogicalVolume const* const chips = copies->fill(cell);
  auto const random_state = [] { return G4Random::getTheEngine()->put(); };
  auto const before = random_state();
  close_and_export(world);
  G4Navigator& tracking =
      *G4TransportationManager::GetTransportationManager()->GetNavigatorForTracking();
  tracking.LocateGlobalPointAndSetup({4.5 * mm, 1.5 * mm, 0});
  G4VSolid const* const solid = chips->GetSolid();
  export_detector();
  EXPECT_EQ(random_state(), before);
  EXPECT_EQ(chips->GetSolid(), solid);
  EXPECT_EQ(chips->GetMaterial(), material("G4_Si"));
  EXPECT_EQ(tracking.CreateTouchableHistoryHandle()->GetCopyNumber(), 101);
}

TEST_F(Reading, TakesARotationThatWasTypedWithFewDigits) {
  G4RotationMatrix const rough(CLHEP::HepRep3x3(0.8660, -0.5, 0, 0.5, 0.8660, 0, 0, 0, 1));
  place(box("plate", "G4_Fe", {20 * cm, 10 * cm, 1 * cm}), air,
        G4Transform3D(rough, {0, 0, 9 * cm}));
  Matrix3<double> const rotation =
      close_and_export(world).detector.volumes.back().daughters.back().transform.rotation;
  EXPECT_NEAR(rotation.determinant(), 1, 1e-14);
  EXPECT_NEAR(rotation.y.x, 0.5, 1e-4);
}

TEST_F(Reading, RefusesAReflectionThatStretches) {
  speck->SetSolid(new G4ReflectedSolid("long", speck->GetSolid(), G4Scale3D(1, 1, -2)));
  EXPECT_THAT(exporting(), ThrowsMessage<InputError>(HasSubstr("'long' is no rotation")));
}

TEST_F(Reading, TakesASubclassThatKeepsItsShape) {
  struct Cube final : G4Box {
    Cube() : G4Box("cube", 1 * um, 1 * um, 1 * um) {}
    [[nodiscard]] G4GeometryType GetEntityType() const override { return "Cube"; }
  };
  speck->SetSolid(new Cube);
  ExportedDetector exported = close_and_export(world);
  auto const& shape = exported.detector.solids[volume_in(exported, speck).solid].shape;
  EXPECT_DOUBLE_EQ(std::get<model::Box>(shape).half.z, 1e-4);
}

TEST_F(Reading, RefusesASubclassWithAnotherShape) {
  struct Drilled final : G4Box {
    Drilled() : G4Box("drilled", 2 * mm, 2 * mm, 2 * mm) {}
    [[nodiscard]] EInside Inside(G4ThreeVector const& point) const override {
      return point.perp() < 0.1 * mm ? kOutside : G4Box::Inside(point);
    }
  };
  cell->SetSolid(new Drilled);
  EXPECT_THAT(exporting(), ThrowsMessage<InputError>(
                               HasSubstr("'drilled' is of the program's own subclass of G4Box")));
}

TEST_F(Reading, CopiesThatAreAlikeShareAVolume) {
  new G4PVReplica("foil", box("foil", "G4_Si", {2 * mm, 2 * mm, 2 * um}), cell, kZAxis, 1000,
                  4 * um);
  EXPECT_EQ(close_and_export(world).detector.volumes.size(), 6);
}

TEST_F(Reading, TakesADivisionInPhiAsItWasMeant) {
  auto const disc = [] {
    return volume(new G4Tubs("disc", 0, 9 * cm, 1 * cm, 0, 360 * deg), "G4_Cu");
  };
  G4LogicalVolume* const whole = disc();
  new G4PVDivision("sector", disc(), whole, kPhi, 6, 0.0);
  place(whole, air, G4TranslateZ3D(20 * cm));
  ExportedDetector exported = close_and_export(world);
  ASSERT_EQ(volume_in(exported, whole).daughters.size(), 6);
  for (model::Placement const& sector : volume_in(exported, whole).daughters) {
    EXPECT_NEAR(sector.transform.rotation.x.x, std::cos(sector.copy * 60 * deg), 1e-12);
    EXPECT_NEAR(sector.transform.rotation.y.x, std::sin(sector.copy * 60 * deg), 1e-12);
  }
}

TEST_F(Reading, RefusesTooManyCopies) {
  new G4PVReplica("foil", box("foil", "G4_Si", {2 * mm, 2 * mm, 1 * nm}), cell, kZAxis, 5'000'000,
                  0.8 * nm);
  G4TransportationManager::GetTransportationManager()->SetWorldForTracking(world);
  EXPECT_THAT(export_detector,
              ThrowsMessage<InputError>(HasSubstr("'cell' take it past the limit")));
}

}  // namespace
}  // namespace showerbench
