// What the engine cannot do stays with Geant4, and the answer is the same.

#include <FTFP_BERT.hh>
#include <G4ChordFinder.hh>
#include <G4EmStandardPhysics_option1.hh>
#include <G4EmStandardPhysics_option4.hh>
#include <G4FastSimulationPhysics.hh>
#include <G4HadronicProcess.hh>
#include <G4OpticalPhoton.hh>
#include <G4OpticalPhysics.hh>
#include <G4ProcessTable.hh>
#include <G4ScoringManager.hh>
#include <G4TwistedBox.hh>
#include <G4VDiscreteProcess.hh>
#include <G4VFastSimulationModel.hh>

#include "geant4/tests/program.hpp"

namespace showerbench {
namespace {

class HandingBack : public Program {
 protected:
  /// Scores the deposits in a sensor between two plates.
  G4LogicalVolume* add_sandwich() {
    add_slab("front", "G4_W", 0.3 * mm, -0.25 * mm);
    add_slab("back", "G4_W", 0.3 * mm, 0.25 * mm);
    G4LogicalVolume* const sensor = add_slab("sensor", "G4_Si", 0.2 * mm, 0);
    make_sensitive(sensor,
                   [&](G4Step const& step) { score("sensor", step.GetTotalEnergyDeposit()); });
    per_event = 10;
    energy = 5 * MeV;
    return sensor;
  }

  /// In front of a plate.
  void add_obstacle(G4VSolid* solid) {
    G4LogicalVolume* const holder = box("holder", "G4_AIR", {5 * cm, 5 * cm, 5 * cm});
    place(volume(solid, "G4_Fe"), holder);
    place(box("sibling", "G4_Fe", {4 * cm, 4 * cm, 2 * mm}), holder, G4TranslateZ3D(4 * cm));
    place(holder, world, G4TranslateZ3D(-6 * cm));
    add_slab("plate", "G4_Fe", 2 * mm, 0);
    on_step = [this](G4Step const& step) {
      if (step.GetPreStepPoint()->GetMaterial()->GetDensity() < 0.5 * g / cm3) return;
      score(volume_of(step), step.GetTotalEnergyDeposit());
    };
  }
};

TEST_F(HandingBack, Option4GetsThePreciseList) {
  use(new G4EmStandardPhysics_option4(0));
  add_sandwich();
  expect_same_scores(1300, 0.02);
  EXPECT_THAT(tables, HasSubstr("the list precise"));
  EXPECT_THAT(tables, HasSubstr("annihilation at rest"));
}

/// With Auger transitions, or with no regard to the cuts, the light would be far more.
TEST_F(HandingBack, FluorescenceIsThatOfTheProgram) {
  use(new G4EmStandardPhysics_option4(0));
  physics->SetDefaultCutValue(3 * um);
  add_slab("lead", "G4_Pb", 1 * mm, 0);
  particle = G4Gamma::Definition();
  energy = 16 * keV;
  per_event = 100;
  before_track = [&](G4Track const& track, G4TrackingManager& /*tracking*/) {
    if (track.GetParentID() != 0 && track.GetDefinition() == particle)
      score("light", track.GetKineticEnergy());
  };
  expect_same_scores(600);
}

TEST_F(HandingBack, Option1StaysWithGeant4) {
  use(new G4EmStandardPhysics_option1(0));
  add_sandwich();
  G4Random::setTheSeed(3);
  Scores const offloaded = run(20);
  EXPECT_THAT(log(), HasSubstr("nothing is offloaded"));
  command("/showerbench/enable false");
  G4Random::setTheSeed(3);
  EXPECT_EQ(run(20), offloaded);
}

TEST_F(HandingBack, ARegionHasItsOwnPhysics) {
  auto* const region = new G4Region("fine");
  region->AddRootLogicalVolume(add_sandwich());
  region->SetProductionCuts(new G4ProductionCuts);
  region->GetProductionCuts()->SetProductionCut(0.1 * mm);
  G4EmParameters::Instance()->AddPhysics("fine", "G4EmStandard_opt4");
  expect_same_scores(1300, 0.02);
  EXPECT_THAT(tables, HasSubstr("1 volume   the list precise"));
  EXPECT_THAT(tables, HasSubstr("3 volumes  the list basic"));
}

TEST_F(HandingBack, OpticalPhotons) {
  physics->RegisterPhysics(new G4OpticalPhysics(0));
  add_slab("plate", "G4_Pb", 3 * mm, -2 * cm);
  auto* const properties = new G4MaterialPropertiesTable;
  properties->AddProperty("RINDEX", {2 * eV, 2.1 * eV}, {1.33, 1.33});
  add_slab("tank", "G4_WATER", 2 * cm, 0)->GetMaterial()->SetMaterialPropertiesTable(properties);
  classify = [&](G4Track const& track) {
    if (track.GetDefinition() != G4OpticalPhoton::Definition()) return fUrgent;
    score("light");
    return fKill;
  };
  per_event = 5;
  expect_same_scores(1000);
  EXPECT_THAT(tables, HasSubstr("tank: optical processes"));
}

TEST_F(HandingBack, ASolidThatTheEngineLacks) {
  add_obstacle(new G4TwistedBox("screw", 0.5, 2 * cm, 2 * cm, 2 * mm));
  expect_same_scores(1500, 0.035);
  EXPECT_THAT(tables, HasSubstr("holder: in them, it has no solid like 'screw'"));
}

TEST_F(HandingBack, AProgramsOwnSolid) {
  struct Hollow final : G4Box {
    Hollow() : G4Box("hollow", 2 * cm, 2 * cm, 1 * cm) {}
    [[nodiscard]] EInside Inside(G4ThreeVector const& point) const override {
      return (point - G4ThreeVector(19 * mm, 19 * mm, 9 * mm)).mag() < 3 * mm
                 ? kOutside
                 : G4Box::Inside(point);
    }
  };
  add_obstacle(new Hollow);
  run(1);
  EXPECT_THAT(log(), HasSubstr("'hollow' is of the program's own subclass"));
  EXPECT_THAT(log(), HasSubstr("3 volumes  the list basic"));
}

TEST_F(HandingBack, AScoringMesh) {
  G4ScoringManager::GetScoringManager();
  add_slab("plate", "G4_Pb", 1 * mm, -5 * cm);
  add_slab("tank", "G4_WATER", 2 * cm, 2 * cm);
  initialize();
  for (char const* const text :
       {"create/boxMesh mesh", "mesh/boxSize 3 3 1 cm", "mesh/translate/xyz 0 0 2 cm",
        "mesh/nBin 1 1 2", "quantity/energyDeposit deposit", "close"}) {
    command(std::string("/score/") + text);
  }
  after_event = [&](G4Event const& event) {
    auto const& hits = static_cast<G4THitsMap<double> const&>(*event.GetHCofThisEvent()->GetHC(0));
    for (auto const& [cell, value] : *hits.GetMap()) score(std::to_string(cell), *value);
  };
  expect_same_scores(3000);
  EXPECT_THAT(tables, HasSubstr("a parallel world"));
  EXPECT_THAT(tables, HasSubstr("1 volume   the list basic"));
}

TEST_F(HandingBack, FastSimulation) {
  struct Absorber final : G4VFastSimulationModel {
    using G4VFastSimulationModel::G4VFastSimulationModel;
    G4bool IsApplicable(G4ParticleDefinition const& /*particle*/) override { return true; }
    G4bool ModelTrigger(G4FastTrack const& /*track*/) override { return true; }
    void DoIt(G4FastTrack const& track, G4FastStep& step) override {
      step.KillPrimaryTrack();
      step.ProposeTotalEnergyDeposited(track.GetPrimaryTrack()->GetKineticEnergy());
    }
  };
  auto* const fast = new G4FastSimulationPhysics;
  fast->ActivateFastSimulation("gamma");
  physics->RegisterPhysics(fast);
  auto* const region = new G4Region("fast");
  region->AddRootLogicalVolume(add_sandwich());
  region->SetProductionCuts(
      G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts());
  new Absorber("absorber", region);
  expect_same_scores(3000, 0.025);
  EXPECT_THAT(tables, HasSubstr("sensor: fast simulation"));
}

TEST_F(HandingBack, Biasing) {
  add_sandwich();
  command("/process/em/setSecBiasing eBrem World 4 100 MeV");
  run(1);
  EXPECT_THAT(log(), HasSubstr(": biasing"));
}

TEST_F(HandingBack, AProgramsOwnProcessUntilItIsIgnored) {
  struct Idle final : G4VDiscreteProcess {
    Idle() : G4VDiscreteProcess("idle") {}
    G4double GetMeanFreePath(G4Track const& /*track*/, G4double /*last*/,
                             G4ForceCondition* /*condition*/) override {
      return DBL_MAX;
    }
  };
  add_sandwich();
  initialize();
  G4Electron::Definition()->GetProcessManager()->AddDiscreteProcess(new Idle);
  run(1);
  EXPECT_THAT(log(), HasSubstr("use /showerbench/ignoreProcess idle"));
  EXPECT_EQ(offload->summary().tracks, 0);
  command("/showerbench/ignoreProcess idle");
  run(1);
  EXPECT_EQ(offload->summary().tracks, 10);
}

TEST_F(HandingBack, AllButTheChosenRegions) {
  auto* const region = new G4Region("chosen");
  region->AddRootLogicalVolume(add_sandwich());
  region->SetProductionCuts(
      G4ProductionCutsTable::GetProductionCutsTable()->GetDefaultProductionCuts());
  initialize();
  command("/showerbench/regions chosen");
  expect_same_scores(1300, 0.02);
  EXPECT_THAT(tables, HasSubstr("back, front, world: not in /showerbench/regions"));
}

TEST_F(HandingBack, ATrackAboveTheEnginesLimitUntilItHasLess) {
  G4EmParameters::Instance()->SetMaxEnergy(100 * TeV);
  make_sensitive(add_slab("lead", "G4_Pb", 1 * cm, 0),
                 [&](G4Step const& step) { score("lead", step.GetTotalEnergyDeposit()); });
  energy = 200 * GeV;
  expect_same_scores(1500, 0.04);
  EXPECT_THAT(tables, HasSubstr("tracks above 50 GeV"));
}

TEST_F(HandingBack, NuclearReactions) {
  physics = new FTFP_BERT(0);
  add_slab("lead", "G4_Pb", 1 * cm, 0);
  initialize();
  static_cast<G4HadronicProcess*>(
      G4ProcessTable::GetProcessTable()->FindProcess("electronNuclear", "e-"))
      ->MultiplyCrossSectionBy(1000);
  classify = [](G4Track const& track) { return track.GetParentID() == 0 ? fUrgent : fKill; };
  on_step = [&](G4Step const& step) {
    G4VProcess const& process = *step.GetPostStepPoint()->GetProcessDefinedStep();
    if (process.GetProcessType() != fHadronic) return;
    score(process.GetProcessName());
    score("depth", step.GetPostStepPoint()->GetPosition().z() + 1 * cm);
    score("products", static_cast<double>(step.GetNumberOfSecondariesInCurrentStep()));
  };
  per_event = 100;
  energy = 1 * GeV;
  expect_same_scores(100, 0.06);
  particle = G4Gamma::Definition();
  energy = 14 * MeV;
  expect_same_scores(2500, 0.03);
  EXPECT_THAT(tables, HasSubstr("nuclear reactions went back to Geant4"));
}

}  // namespace
}  // namespace showerbench
