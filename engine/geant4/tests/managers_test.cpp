// The library under each run manager. The program runs in a child process.

#include <G4RunManagerFactory.hh>
#include <G4VUserActionInitialization.hh>
#include <mutex>

#include "geant4/tests/program.hpp"

namespace showerbench {
namespace {

/// By event.
using Deposits = std::map<int, double>;

struct Block final : G4VUserDetectorConstruction {
  G4VPhysicalVolume* Construct() override {
    G4LogicalVolume* const world = box("world", "G4_Galactic", {1 * m, 1 * m, 1 * m});
    place(box("block", "G4_Fe", {2 * cm, 2 * cm, 2 * cm}), world, G4TranslateZ3D(10 * cm));
    return place(world, nullptr);
  }
};

struct BlocksActions final : G4VUserActionInitialization {
  struct Beam final : G4VUserPrimaryGeneratorAction {
    void GeneratePrimaries(G4Event* event) override {
      G4ParticleGun gun(G4Electron::Definition(), 5);
      gun.SetParticleEnergy(50 * MeV);
      gun.SetParticleMomentumDirection({0, 0, 1});
      gun.GeneratePrimaryVertex(event);
    }
  };

  struct Meter final : G4UserSteppingAction {
    void UserSteppingAction(G4Step const* step) override {
      std::scoped_lock const lock(mutex);
      deposits[G4RunManager::GetRunManager()->GetCurrentEvent()->GetEventID()] +=
          step->GetTotalEnergyDeposit();
    }
  };

  void Build() const override {
    SetUserAction(new Beam);
    SetUserAction(new Meter);
  }

  static inline std::mutex mutex;
  static inline Deposits deposits;
};

/// As in Geant4's example TestEm3.
struct SkippingList final : G4VModularPhysicsList {
  void ConstructParticle() override { em.ConstructParticle(); }
  void ConstructProcess() override {
    AddTransportation();
    em.ConstructProcess();
  }

  G4EmStandardPhysics em{0};
};

class ManagersDeathTest : public testing::TestWithParam<G4RunManagerType> {
 protected:
  /// It ends with 0 if the engine had every primary of two runs, and those gave the same.
  void run(bool skips = false, std::string const& macro = "/showerbench/enable") const {
    constexpr int events = 12;
    alarm(60);  // A hang then ends by a signal.
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    shower::g4::find_data();
    G4RunManager* const manager = G4RunManagerFactory::CreateRunManager(GetParam());
    manager->SetNumberOfThreads(3);
    G4VModularPhysicsList* const physics = skips ? new SkippingList : new G4VModularPhysicsList;
    if (!skips) physics->RegisterPhysics(new G4EmStandardPhysics(0));
    G4EmParameters::Instance()->SetMaxEnergy(1 * GeV);
    auto* const offload = new OffloadPhysics(options);
    physics->RegisterPhysics(offload);
    manager->SetUserInitialization(new Block);
    manager->SetUserInitialization(physics);
    manager->SetUserInitialization(new BlocksActions);
    manager->Initialize();
    command(macro);
    std::array<Deposits, 2> runs;
    // In the second run one worker gets all the events.
    for (int modulo = 1; Deposits & deposits : runs) {
      if (GetParam() == G4RunManagerType::MTOnly)
        command("/run/eventModulo " + std::to_string(std::exchange(modulo, events)));
      G4Random::setTheSeed(5);
      manager->BeamOn(events);
      deposits = std::exchange(BlocksActions::deposits, {});
    }
    bool const is_right = offload->summary().tracks == 2UL * 5 * events && runs[0] == runs[1] &&
                          runs[0].size() == events;
    delete manager;
    std::exit(is_right ? 0 : 3);
  }

  OffloadOptions options;
};

/// Standard error has that one line.
auto refusal(std::string const& cause) {
  return testing::MatchesRegex("showerbench: [^\n]*" + cause + "[^\n]*\n");
}

TEST_P(ManagersDeathTest, EventsDoNotDependOnTheirWorkers) {
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), testing::IsEmpty());
}

TEST_P(ManagersDeathTest, AListThatSkipsItsConstructorsIsOffloadedToo) {
  EXPECT_EXIT(run(true), testing::ExitedWithCode(0), testing::IsEmpty());
}

TEST_P(ManagersDeathTest, MissingMap) {
  options.field_map = "no-such-map.txt";
  EXPECT_EXIT(run(), testing::ExitedWithCode(2), refusal("no-such-map.txt"));
}

TEST_P(ManagersDeathTest, MissingRegion) {
  EXPECT_EXIT(run(false, "/showerbench/regions DefaultRegionForTheWorld nowhere"),
              testing::ExitedWithCode(2), refusal("no region named 'nowhere'"));
}

TEST_P(ManagersDeathTest, NoGpu) {
  EXPECT_EXIT(run(false, "/showerbench/device gpu 0"), testing::ExitedWithCode(2), refusal("GPU"));
}

INSTANTIATE_TEST_SUITE_P(Managers, ManagersDeathTest,
                         testing::Values(G4RunManagerType::SerialOnly, G4RunManagerType::MTOnly,
                                         G4RunManagerType::TaskingOnly),
                         [](auto const& manager) {
                           return G4RunManagerFactory::GetName(manager.param);
                         });

}  // namespace
}  // namespace showerbench
