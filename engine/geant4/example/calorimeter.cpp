// A Geant4 program that shoots pions into a sampling calorimeter. Only `main` knows of showerbench.

#include <FTFP_BERT.hh>
#include <G4Box.hh>
#include <G4NistManager.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4ParticleGun.hh>
#include <G4PionMinus.hh>
#include <G4RunManager.hh>
#include <G4RunManagerFactory.hh>
#include <G4SDManager.hh>
#include <G4SystemOfUnits.hh>
#include <G4VUserActionInitialization.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <array>
#include <iostream>
#include <memory>
#include <mutex>
#include <showerbench/offload.hpp>

namespace {

constexpr int layer_count = 20;
using Profile = std::array<double, layer_count>;

Profile run_profile;
std::mutex run_profile_mutex;

class Scintillator final : public G4VSensitiveDetector {
 public:
  Scintillator() : G4VSensitiveDetector("scintillator") {}

  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    int const layer = step->GetPreStepPoint()->GetTouchable()->GetReplicaNumber(1);
    event_profile_.at(layer) += step->GetTotalEnergyDeposit();
    return true;
  }

  void EndOfEvent(G4HCofThisEvent* /*hits*/) override {
    std::scoped_lock const lock(run_profile_mutex);
    for (int i = 0; i < layer_count; ++i) run_profile[i] += event_profile_[i];
    event_profile_ = {};
  }

 private:
  Profile event_profile_{};
};

G4LogicalVolume* box(char const* name, char const* material, double width, double depth) {
  return new G4LogicalVolume(new G4Box(name, width / 2, width / 2, depth / 2),
                             G4NistManager::Instance()->FindOrBuildMaterial(material), name);
}

class Calorimeter final : public G4VUserDetectorConstruction {
  G4VPhysicalVolume* Construct() override {
    constexpr double pitch = 3 * cm;
    G4LogicalVolume* const world = box("world", "G4_AIR", 2 * m, 2 * m);
    G4LogicalVolume* const stack = box("stack", "G4_Fe", 1 * m, layer_count * pitch);
    G4LogicalVolume* const layer = box("layer", "G4_Fe", 1 * m, pitch);
    G4LogicalVolume* const tile = box("tile", "G4_POLYSTYRENE", 1 * m, 1 * cm);
    new G4PVPlacement(nullptr, {0, 0, 1 * cm}, tile, "tile", layer, false, 0);
    new G4PVReplica("layer", layer, stack, kZAxis, layer_count, pitch);
    new G4PVPlacement(nullptr, {}, stack, "stack", world, false, 0);
    return new G4PVPlacement(nullptr, {}, world, "world", nullptr, false, 0);
  }

  void ConstructSDandField() override {
    auto* const scintillator = new Scintillator;
    G4SDManager::GetSDMpointer()->AddNewDetector(scintillator);
    SetSensitiveDetector("tile", scintillator);
  }
};

class Beam final : public G4VUserPrimaryGeneratorAction {
  void GeneratePrimaries(G4Event* event) override {
    G4ParticleGun gun(G4PionMinus::Definition());
    gun.SetParticleEnergy(2 * GeV);
    gun.SetParticlePosition({0, 0, -50 * cm});
    gun.SetParticleMomentumDirection({0, 0, 1});
    gun.GeneratePrimaryVertex(event);
  }
};

class Actions final : public G4VUserActionInitialization {
  void Build() const override { SetUserAction(new Beam); }
};

}  // namespace

int main(int argc, char** argv) {
  std::string const where = argc == 3 ? argv[1] : "";
  int const events = argc == 3 ? std::atoi(argv[2]) : 0;
  if ((where != "geant4" && where != "cpu" && where != "gpu") || events < 1) {
    std::cerr << "usage: calorimeter geant4|cpu|gpu EVENTS\n";
    return 2;
  }
  std::unique_ptr<G4RunManager> const manager(G4RunManagerFactory::CreateRunManager());

  auto* const physics = new FTFP_BERT(0);
  if (where != "geant4") {
    showerbench::OffloadOptions options;
    options.gpu = where == "gpu";
    physics->RegisterPhysics(new showerbench::OffloadPhysics(options));
  }

  manager->SetUserInitialization(new Calorimeter);
  manager->SetUserInitialization(physics);
  manager->SetUserInitialization(new Actions);
  manager->Initialize();
  manager->BeamOn(events);
  for (int i = 0; i < layer_count; ++i) {
    std::cout << "layer " << i << ": " << run_profile[i] / events / MeV << " MeV\n";
  }
}
