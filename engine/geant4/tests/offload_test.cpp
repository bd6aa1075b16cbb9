// The library in a serial Geant4 program. A process can hold one run manager, and CTest gives each
// test its own process.

#include <gtest/gtest.h>

#include <G4Electron.hh>
#include <G4EmBuilder.hh>
#include <G4Event.hh>
#include <G4FieldManager.hh>
#include <G4PVParameterised.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4ParticleGun.hh>
#include <G4RunManager.hh>
#include <G4SDManager.hh>
#include <G4SystemOfUnits.hh>
#include <G4UniformMagField.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VPVParameterisation.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <Randomize.hh>
#include <map>
#include <showerbench/offload.hpp>

#include "geant4/data.hpp"
#include "geant4/tests/volumes.hpp"

namespace showerbench {
namespace {

struct Reading {
  int copy = 0;
  G4ThreeVector origin;
  double energy = 0;
  G4Material const* material = nullptr;

  bool operator==(Reading const&) const = default;
};

struct Recorder final : G4VSensitiveDetector {
  Recorder() : G4VSensitiveDetector("recorder") {}

  void Initialize(G4HCofThisEvent* /*hits*/) override { events.emplace_back(); }
  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    G4VTouchable const& touchable = *step->GetPreStepPoint()->GetTouchable();
    events.back().push_back({touchable.GetCopyNumber(), touchable.GetTranslation(),
                             step->GetTotalEnergyDeposit(),
                             step->GetPreStepPoint()->GetMaterial()});
    return true;
  }

  std::vector<std::vector<Reading>> events;
};

/// Event n has one electron of n + 1 times the energy.
struct Gun final : G4VUserPrimaryGeneratorAction {
  void GeneratePrimaries(G4Event* event) override {
    G4ParticleGun gun(G4Electron::Definition());
    gun.SetParticleEnergy((event->GetEventID() + 1) * energy);
    gun.SetParticleMomentumDirection({0, 0, 1});
    gun.GeneratePrimaryVertex(event);
  }

  double energy = 100 * MeV;
};

struct Hall final : G4VUserDetectorConstruction {
  G4VPhysicalVolume* Construct() override {
    return new G4PVPlacement(nullptr, {}, world, "world", nullptr, false, 0);
  }

  G4LogicalVolume* world = box("world", "G4_Galactic", {1 * m, 1 * m, 1 * m});
};

struct Particles final : G4VModularPhysicsList {
  void ConstructParticle() override { G4EmBuilder::ConstructMinimalEmSet(); }
};

/// Two slices along z, the second of another material.
struct Slices final : G4VPVParameterisation {
  explicit Slices(G4Material* other) : second(other) {}

  void ComputeTransformation(G4int copy, G4VPhysicalVolume* slice) const override {
    slice->SetTranslation({0, 0, copy == 0 ? -1 * cm : 1 * cm});
  }
  G4Material* ComputeMaterial(G4int copy, G4VPhysicalVolume* /*slice*/,
                              G4VTouchable const* /*parent*/) override {
    return copy == 1 ? second : material("G4_Fe");
  }

  G4Material* second;
};

class Offload : public testing::Test {
 protected:
  static void SetUpTestSuite() { shower::g4::find_data(); }

  Offload() {
    auto* const physics = new Particles;
    physics->RegisterPhysics(offload);
    manager->SetUserInitialization(hall);
    manager->SetUserInitialization(physics);
    manager->SetUserAction(gun = new Gun);
    G4SDManager::GetSDMpointer()->AddNewDetector(recorder);
  }

  std::vector<std::vector<Reading>> run(int events) {
    manager->Initialize();
    manager->BeamOn(events);
    return std::exchange(recorder->events, {});
  }

  /// Ten sensitive layers of lead, each 1 cm thick, from z = 5 cm.
  G4LogicalVolume* add_stack() {
    G4LogicalVolume* const stack = box("stack", "G4_Pb", {10 * cm, 10 * cm, 5 * cm});
    G4LogicalVolume* const layer = box("layer", "G4_Pb", {10 * cm, 10 * cm, 0.5 * cm});
    new G4PVReplica("layer", layer, stack, kZAxis, 10, 1 * cm);
    place(stack, hall->world, G4TranslateZ3D(10 * cm));
    layer->SetSensitiveDetector(recorder);
    return layer;
  }

  void add_slices(Slices* rule) {
    G4LogicalVolume* const block = box("block", "G4_Galactic", {9 * cm, 9 * cm, 2 * cm});
    G4LogicalVolume* const slice = box("slice", "G4_Fe", {9 * cm, 9 * cm, 1 * cm});
    new G4PVParameterised("slices", slice, block, kZAxis, 2, rule);
    place(block, hall->world, G4TranslateZ3D(10 * cm));
    slice->SetSensitiveDetector(recorder);
  }

  void set_field(G4Field* field) {
    hall->world->SetFieldManager(new G4FieldManager(field), /*forceToAllDaughters=*/true);
  }

  G4RunManager* manager = new G4RunManager;
  Hall* hall = new Hall;
  Gun* gun = nullptr;  ///< Geant4 wants the physics list first.
  Recorder* recorder = new Recorder;
  OffloadPhysics* offload = new OffloadPhysics;
};

TEST_F(Offload, GivesEachEventOneHitForEachTouchable) {
  add_stack();
  auto const events = run(4);
  ASSERT_EQ(events.size(), 4);
  double total = 0;
  for (double energy = gun->energy; std::vector<Reading> const& hits : events) {
    std::map<int, double> by_layer;
    double sum = 0;
    for (Reading const& hit : hits) {
      EXPECT_TRUE(by_layer.emplace(hit.copy, hit.energy).second) << hit.copy;
      EXPECT_NEAR(hit.origin.z(), (5.5 + hit.copy) * cm, 1e-9);
      sum += hit.energy;
    }
    EXPECT_GT(by_layer[1], by_layer[9]);
    EXPECT_GT(sum, 0.85 * energy);
    EXPECT_LT(sum, energy + 1e-3);
    total += sum;
    energy += gun->energy;
  }
  OffloadSummary const summary = offload->summary();
  EXPECT_EQ(summary.tracks, 4);
  EXPECT_DOUBLE_EQ(summary.energy, 1000);
  EXPECT_EQ(summary.lost_tracks, 0);
  EXPECT_NEAR(total + summary.escaped_energy, 1000, 2 * CLHEP::electron_mass_c2 + 1e-3);
}

TEST_F(Offload, FollowsTheProgramsSeed) {
  add_stack();
  G4Random::setTheSeed(7);
  auto const first = run(2);
  EXPECT_NE(run(2), first);
  G4Random::setTheSeed(7);
  EXPECT_EQ(run(2), first);
}

TEST_F(Offload, TakesTheGeometryAnewForEachRun) {
  G4LogicalVolume* const layer = add_stack();
  EXPECT_GT(run(1).at(0).at(0).energy, 1 * MeV);
  layer->SetMaterial(material("G4_AIR"));
  manager->PhysicsHasBeenModified();
  EXPECT_LT(run(1).at(0).at(0).energy, 0.1 * MeV);
}

TEST_F(Offload, NamesTheCopiesOfAParameterisation) {
  add_slices(new Slices(material("G4_Pb")));
  std::vector<Reading> const hits = run(1).at(0);
  ASSERT_EQ(hits.size(), 2);
  for (Reading const& hit : hits) {
    EXPECT_NEAR(hit.origin.z(), (9 + 2 * hit.copy) * cm, 1e-9);
    EXPECT_EQ(hit.material, material(hit.copy == 0 ? "G4_Fe" : "G4_Pb"));
  }
  EXPECT_NE(hits[0].copy, hits[1].copy);
}

TEST_F(Offload, BendsTracksInTheProgramsField) {
  for (int const side : {-1, 1}) {
    G4LogicalVolume* const wall = box("wall", "G4_Si", {20 * cm, 20 * cm, 0.1 * mm});
    place(wall, hall->world, G4Translate3D(side * 21 * cm, 0, 20 * cm), 10 + side);
    wall->SetSensitiveDetector(recorder);
  }
  set_field(new G4UniformMagField(G4ThreeVector(0, 1 * tesla, 0)));
  std::vector<Reading> const hits = run(1).at(0);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(hits[0].copy, 11);
}

}  // namespace
}  // namespace showerbench
