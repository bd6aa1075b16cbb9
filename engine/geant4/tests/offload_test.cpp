// The library from run to run, and its summed hits.

#include "geant4/tests/program.hpp"

namespace showerbench {
namespace {

using Offload = Program;

TEST_F(Offload, SetsUpAgainOnlyIfSomethingHasChanged) {
  G4LogicalVolume* const slab = add_slab("slab", "G4_Pb", 5 * cm, 0);
  score_deposits();
  EXPECT_GT(run(1)["slab"].at(0), 30 * MeV);
  EXPECT_THAT(log(), HasSubstr("are offloaded to the CPU's engine"));
  run(1);
  EXPECT_THAT(log(), HasSubstr("as in the last run"));
  static_cast<G4Box*>(slab->GetSolid())->SetZHalfLength(10 * um);
  manager->GeometryHasBeenModified();
  EXPECT_LT(run(1)["slab"].at(0), 1 * MeV);
  slab->SetMaterial(material("G4_AIR"));
  manager->PhysicsHasBeenModified();
  EXPECT_LT(run(1)["slab"].at(0), 1 * keV);
  EXPECT_EQ(offload->summary().tracks, 4);
}

TEST_F(Offload, NamesTheCopiesOfAParameterisation) {
  auto const slice = [solid = new G4Box("slice", 9 * cm, 9 * cm, 1 * cm)] { return solid; };
  auto* const copies = new Copies;
  copies->list = {{G4TranslateZ3D(1 * cm), slice, material("G4_Fe")},
                  {G4TranslateZ3D(4 * cm), slice, material("G4_Pb")}};
  make_sensitive(copies->fill(world), [&](G4Step const& step) {
    G4StepPoint const& pre = *step.GetPreStepPoint();
    int const copy = pre.GetTouchable()->GetCopyNumber();
    EXPECT_NEAR(pre.GetTouchable()->GetTranslation().z(), (1 + 3 * copy) * cm, 1e-9);
    EXPECT_EQ(pre.GetMaterial(), copies->list.at(copy).material);
    if (!step.IsLastStepInVolume()) {
      EXPECT_EQ(pre.GetPhysicalVolume()->GetLogicalVolume()->GetMaterial(), pre.GetMaterial());
    }
    score(std::to_string(copy), step.GetTotalEnergyDeposit());
  });
  for (bool const sums : {false, true}) {
    initialize();
    command(sums ? "/showerbench/summedHits true" : "/showerbench/summedHits false");
    EXPECT_EQ(run(3).size(), 2);
  }
}

TEST_F(Offload, SumsEachEventsHitsByTouchable) {
  options.summed_hits = true;
  G4LogicalVolume* const tile = add_calorimeter();
  make_sensitive(tile, [&](G4Step const& step) {
    score("hits in " + std::to_string(step.GetPreStepPoint()->GetTouchable()->GetReplicaNumber(1)));
  });
  energy = 2 * GeV;
  Scores const scores = run(4);
  EXPECT_EQ(scores.size(), 10);
  for (auto const& [layer, hits] : scores) EXPECT_THAT(hits, testing::Each(1)) << layer;
  EXPECT_THAT(log(), HasSubstr("Hits are summed"));
  OffloadSummary const summary = offload->summary();
  EXPECT_EQ(summary.tracks, 4);
  EXPECT_DOUBLE_EQ(summary.energy, 8 * GeV);
  EXPECT_GT(summary.escaped_energy, 1 * GeV);
  EXPECT_EQ(summary.lost_tracks, 0);
}

TEST_F(Offload, SummedHitsHaveTheSameDepositsAndWeights) {
  options.summed_hits = true;
  make_sensitive(add_calorimeter(), [&](G4Step const& step) {
    score("deposit", step.GetTotalEnergyDeposit() * step.GetPreStepPoint()->GetWeight());
  });
  expect_same_scores(2000);
  weight = 0.5;
  expect_same_scores(500, 0.03);
}

}  // namespace
}  // namespace showerbench
