// Each cause of refusal, under each run manager. The program runs in a child process.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <G4Electron.hh>
#include <G4EmBuilder.hh>
#include <G4Event.hh>
#include <G4FieldManager.hh>
#include <G4ParticleGun.hh>
#include <G4QuadrupoleMagField.hh>
#include <G4RunManager.hh>
#include <G4RunManagerFactory.hh>
#include <G4TwistedBox.hh>
#include <G4UniformElectricField.hh>
#include <G4UserEventAction.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserActionInitialization.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <showerbench/offload.hpp>

#include "geant4/data.hpp"
#include "geant4/tests/volumes.hpp"

namespace showerbench {
namespace {

/// A program that the offload takes, but for what a test sets.
struct Program {
  OffloadOptions options{};
  std::function<G4VSolid*()> solid = [] { return new G4Box("block", 1 * cm, 1 * cm, 1 * cm); };
  std::function<G4Field*()> field{};
  double energy = 10 * MeV;
  double weight = 1;

  /// Only what is wrong with a track has to wait for an event.
  [[nodiscard]] bool may_begin_events() const { return weight != 1 || energy > 1 * TeV; }
};

struct ProgramsDetector final : G4VUserDetectorConstruction {
  explicit ProgramsDetector(Program const& of) : program(of) {}

  G4VPhysicalVolume* Construct() override {
    world = box("world", "G4_Galactic", {1 * m, 1 * m, 1 * m});
    place(volume(program.solid(), "G4_Fe"), world, G4TranslateZ3D(10 * cm));
    return place(world, nullptr);
  }
  void ConstructSDandField() override {
    if (program.field) world->SetFieldManager(new G4FieldManager(program.field()), true);
  }

  Program const& program;
  G4LogicalVolume* world = nullptr;
};

struct ProgramsActions final : G4VUserActionInitialization {
  struct Beam final : G4VUserPrimaryGeneratorAction {
    explicit Beam(Program const& of) : program(of) {}

    void GeneratePrimaries(G4Event* event) override {
      G4ParticleGun gun(G4Electron::Definition());
      gun.SetParticleEnergy(program.energy);
      gun.SetParticleMomentumDirection({0, 0, 1});
      gun.GeneratePrimaryVertex(event);
      event->GetPrimaryVertex()->SetWeight(program.weight);
    }

    Program const& program;
  };

  struct Herald final : G4UserEventAction {
    void BeginOfEventAction(G4Event const* /*event*/) override { std::fputs("event\n", stderr); }
  };

  explicit ProgramsActions(Program const& of) : program(of) {}

  void Build() const override {
    SetUserAction(new Beam(program));
    if (!program.may_begin_events()) SetUserAction(new Herald);
  }

  Program const& program;
};

struct BareParticles final : G4VModularPhysicsList {
  void ConstructParticle() override { G4EmBuilder::ConstructMinimalEmSet(); }
};

class RefusalDeathTest : public testing::TestWithParam<G4RunManagerType> {
 protected:
  void run() const {
    alarm(60);  // A hang then ends by a signal.
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    shower::g4::find_data();
    G4RunManager* const manager = G4RunManagerFactory::CreateRunManager(GetParam());
    manager->SetNumberOfThreads(4);
    auto* const physics = new BareParticles;
    physics->RegisterPhysics(new OffloadPhysics(program.options));
    manager->SetUserInitialization(new ProgramsDetector(program));
    manager->SetUserInitialization(physics);
    manager->SetUserInitialization(new ProgramsActions(program));
    manager->Initialize();
    manager->BeamOn(8);
    delete manager;
    std::exit(0);
  }

  /// Standard error has that one line.
  void expect_refusal(std::string const& cause) const {
    EXPECT_EXIT(run(), testing::ExitedWithCode(2),
                testing::MatchesRegex("showerbench: [^\n]*" + cause + "[^\n]*\n"));
  }

  Program program;
};

TEST_P(RefusalDeathTest, NoneForAPlainProgram) {
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), testing::MatchesRegex("(event\n){8}"));
}

TEST_P(RefusalDeathTest, TwistedSolid) {
  program.solid = [] { return new G4TwistedBox("screw", 0.5, 1 * cm, 1 * cm, 1 * cm); };
  expect_refusal("cannot take Geant4's geometry.*'screw', a G4TwistedBox");
}

TEST_P(RefusalDeathTest, ProgramsOwnSolid) {
  struct Hollow final : G4Box {
    Hollow() : G4Box("hollow", 1 * cm, 1 * cm, 1 * cm) {}
    [[nodiscard]] EInside Inside(G4ThreeVector const& point) const override {
      return point.mag() < 5 * mm ? kOutside : G4Box::Inside(point);
    }
  };
  program.solid = [] { return new Hollow; };
  expect_refusal("'hollow' is of the program's own subclass");
}

TEST_P(RefusalDeathTest, FieldThatIsNotUniform) {
  program.field = [] { return new G4QuadrupoleMagField(1 * tesla / m); };
  expect_refusal("without OffloadOptions::field_map");
}

TEST_P(RefusalDeathTest, ElectricField) {
  program.field = [] { return new G4UniformElectricField(G4ThreeVector(0, 0, kilovolt / cm)); };
  expect_refusal("not purely magnetic");
}

TEST_P(RefusalDeathTest, MissingMap) {
  program.options.field_map = "no-such-map.txt";
  expect_refusal("no-such-map.txt");
}

TEST_P(RefusalDeathTest, NoGpu) {
  program.options.gpu = true;
  expect_refusal("GPU");
}

TEST_P(RefusalDeathTest, Weight) {
  program.weight = 0.5;
  expect_refusal("the weight 0.5");
}

TEST_P(RefusalDeathTest, Energy) {
  program.energy = 1 * PeV;
  expect_refusal("above the engine's limit");
}

INSTANTIATE_TEST_SUITE_P(Managers, RefusalDeathTest,
                         testing::Values(G4RunManagerType::SerialOnly, G4RunManagerType::MTOnly,
                                         G4RunManagerType::TaskingOnly),
                         [](auto const& manager) {
                           return G4RunManagerFactory::GetName(manager.param);
                         });

}  // namespace
}  // namespace showerbench
