// What a program's actions and detectors see of the engine's tracks, and what they can do to them.

#include <G4EmSaturation.hh>
#include <G4LossTableManager.hh>
#include <G4MultiFunctionalDetector.hh>
#include <G4PSEnergyDeposit.hh>
#include <G4PSFlatSurfaceCurrent.hh>
#include <G4SDParticleFilter.hh>
#include <G4StepLimiterPhysics.hh>
#include <G4TrackingManager.hh>
#include <G4UserLimits.hh>
#include <G4VUserTrackInformation.hh>

#include "geant4/tests/program.hpp"

namespace showerbench {
namespace {

class Steps : public Program {
 protected:
  static bool is_photon(G4Track const& track) {
    return track.GetDefinition() == G4Gamma::Definition();
  }

  /// Geant4 then has the tiles, and the engine the lead.
  void leave_tiles_to_geant4() const {
    physics->RegisterPhysics(new G4StepLimiterPhysics);
    tile->SetUserLimits(new G4UserLimits(1 * m));
  }

  void expect_whole_tracks();

  G4LogicalVolume* tile = add_calorimeter();
};

TEST_F(Steps, HaveTheirLengthsTimesPlacesParticlesAndProcesses) {
  tile->GetMaterial()->GetIonisation()->SetBirksConstant(0.126 * mm / MeV);
  G4EmSaturation& saturation = *G4LossTableManager::Instance()->EmSaturation();
  make_sensitive(tile, [&](G4Step const& step) {
    G4StepPoint const& pre = *step.GetPreStepPoint();
    double const deposit = step.GetTotalEnergyDeposit();
    score("quenched", saturation.VisibleEnergyDepositionAtAStep(&step));
    score("within 1.8 ns", pre.GetGlobalTime() < 1.8 * ns ? deposit : 0);
    score("delay", deposit * (step.GetPostStepPoint()->GetGlobalTime() - 50 * cm / CLHEP::c_light));
    score("core", (pre.GetPosition() + step.GetDeltaPosition() / 2).perp() < 5 * mm ? deposit : 0);
    score("depth", deposit * pre.GetTouchable()->GetReplicaNumber(1));
    score("secondaries", static_cast<double>(step.GetNumberOfSecondariesInCurrentStep()) + deposit);
  });
  on_step = [&](G4Step const& step) {
    G4Track const& track = *step.GetTrack();
    if (volume_of(step) == "world") return;
    score("deposit in " + volume_of(step), step.GetTotalEnergyDeposit());
    score((is_photon(track) ? "photons' path in " : "charged path in ") + volume_of(step),
          step.GetStepLength());
    for (G4Track const* const made : *step.GetSecondaryInCurrentStep()) {
      score("made by " + made->GetCreatorProcess()->GetProcessName());
    }
  };
  expect_same_scores(4000, 0.025);
}

TEST_F(Steps, FeedScorersAndTheirFilters) {
  initialize();
  auto* const detector = new G4MultiFunctionalDetector("tile");
  G4SDManager::GetSDMpointer()->AddNewDetector(detector);
  tile->SetSensitiveDetector(detector);
  for (char const* const name : {"e-", "e+"}) {
    auto* const scorer = new G4PSEnergyDeposit(name);
    scorer->SetFilter(new G4SDParticleFilter(name, name));
    detector->RegisterPrimitive(scorer);
  }
  // It counts only points within a picometre of the face.
  detector->RegisterPrimitive(new G4PSFlatSurfaceCurrent("current", fCurrent_In));
  weight = 0.25;
  after_event = [&](G4Event const& event) {
    G4HCofThisEvent& collections = *event.GetHCofThisEvent();
    for (int i = 0; i < collections.GetNumberOfCollections(); ++i) {
      auto const& hits = static_cast<G4THitsMap<double> const&>(*collections.GetHC(i));
      for (auto const& [copy, value] : *hits.GetMap()) score(hits.GetName(), *value);
    }
  };
  expect_same_scores(4000, 0.025);
}

void Steps::expect_whole_tracks() {
  struct Lineage final : G4VUserTrackInformation {
    explicit Lineage(int of) : primary(of) {}
    int primary;
  };
  std::map<int, int> primaries;  // By track.
  int primary = 0;
  int in_flight = 0;
  int steps = 0;
  double length = 0;
  G4StepPoint last;
  before_track = [&](G4Track const& track, G4TrackingManager& tracking) {
    ASSERT_EQ(std::exchange(in_flight, track.GetTrackID()), 0);
    if (track.GetParentID() == 0)
      tracking.SetUserTrackInformation(new Lineage(primary = in_flight));
    ASSERT_NE(track.GetUserInformation(), nullptr);
    ASSERT_EQ(static_cast<Lineage*>(track.GetUserInformation())->primary, primary);
    ASSERT_TRUE(track.GetParentID() == 0 || primaries.at(track.GetParentID()) == primary);
    ASSERT_TRUE(primaries.emplace(in_flight, primary).second);
    ASSERT_EQ(track.GetVertexPosition(), track.GetPosition());
    last = *tracking.GetSteppingManager()->GetStep()->GetPreStepPoint();
    ASSERT_EQ(track.GetLogicalVolumeAtVertex()->GetMaterial(), last.GetMaterial());
    length = steps = 0;
  };
  on_step = [&](G4Step const& step) {
    G4Track const& track = *step.GetTrack();
    G4StepPoint const& pre = *step.GetPreStepPoint();
    G4StepPoint const& post = *step.GetPostStepPoint();
    ASSERT_EQ(track.GetTrackID(), in_flight);
    ASSERT_EQ(track.GetCurrentStepNumber(), ++steps);
    ASSERT_DOUBLE_EQ(track.GetTrackLength(), length += step.GetStepLength());
    ASSERT_EQ(pre.GetPosition(), last.GetPosition());
    ASSERT_EQ(pre.GetKineticEnergy(), last.GetKineticEnergy());
    ASSERT_EQ(pre.GetGlobalTime(), last.GetGlobalTime());
    ASSERT_EQ(pre.GetStepStatus(), last.GetStepStatus());
    ASSERT_EQ(track.GetPosition(), post.GetPosition());
    ASSERT_NEAR(post.GetMomentumDirection().mag(), 1, 1e-12);
    ASSERT_GE(step.GetDeltaTime(), 0);
    G4ThreeVector const end =
        pre.GetTouchable()->GetHistory()->GetTopTransform().TransformPoint(post.GetPosition());
    ASSERT_LT(pre.GetTouchable()->GetSolid()->DistanceToIn(end), 1e-8 * mm);
    if (post.GetStepStatus() == fGeomBoundary) {
      ASSERT_EQ(post.GetProcessDefinedStep()->GetProcessName(), "Transportation");
      ASSERT_EQ(post.GetMaterial(), post.GetPhysicalVolume()->GetLogicalVolume()->GetMaterial());
    }
    auto const worth = [](G4Track const& of, double kinetic) {
      return kinetic +
             (of.GetDefinition() == G4Positron::Definition() ? 2 * CLHEP::electron_mass_c2 : 0);
    };
    bool const has_ended = track.GetTrackStatus() == fStopAndKill && post.GetKineticEnergy() == 0;
    double left =
        step.GetTotalEnergyDeposit() + (has_ended ? 0 : worth(track, post.GetKineticEnergy()));
    for (G4Track const* const made : *step.GetSecondaryInCurrentStep()) {
      ASSERT_EQ(made->GetParentID(), in_flight);
      left += worth(*made, made->GetKineticEnergy());
    }
    ASSERT_NEAR(left, worth(track, pre.GetKineticEnergy()), 1 * eV);
    score("by primary " + std::to_string(primary), step.GetTotalEnergyDeposit());
    last = post;
  };
  after_track = [&](G4Track const& track, G4TrackingManager& tracking) {
    ASSERT_EQ(std::exchange(in_flight, 0), track.GetTrackID());
    ASSERT_TRUE(track.GetKineticEnergy() == 0 || track.GetNextVolume() == nullptr);
    for (G4Track const* const made : *tracking.GimmeSecondaries())
      made->SetUserInformation(new Lineage(primary));
  };
  after_event = [&](G4Event const& event) {
    ASSERT_EQ(event.GetTrajectoryContainer()->size(), std::exchange(primaries, {}).size());
  };
  per_event = 3;
  command("/tracking/storeTrajectory 1");
  expect_same_scores(400);
}

TEST_F(Steps, ComeInOrderAndMakeWholeTracks) { expect_whole_tracks(); }

TEST_F(Steps, OfAShowerThatIsRecordedInPartsAreAllTheEngines) {
  energy = 20 * GeV;
  on_step = [&](G4Step const& step) {
    G4StepPoint const& post = *step.GetPostStepPoint();
    score("energy", step.GetTotalEnergyDeposit());
    if (post.GetStepStatus() != fWorldBoundary) return;
    score("energy", post.GetKineticEnergy() + (post.GetCharge() > 0 ? 2 * post.GetMass() : 0));
  };
  G4EmParameters::Instance()->SetMaxEnergy(100 * GeV);
  EXPECT_THAT(run(3).at("energy"), testing::Each(testing::DoubleNear(energy, 1 * keV)));
  EXPECT_THAT(log(), testing::ContainsRegex("photons in Geant4 +0 "));
}

TEST_F(Steps, MakeWholeTracksThatPassBothWays) {
  leave_tiles_to_geant4();
  expect_whole_tracks();
  EXPECT_THAT(tables, HasSubstr("tile: user limits"));
}

TEST_F(Steps, OfTracksThatPassBothWaysLeaveTheSameDeposits) {
  leave_tiles_to_geant4();
  score_deposits();
  on_step = [&, all = on_step](G4Step const& step) {
    if (volume_of(step) != "world") all(step);
  };
  expect_same_scores(3000);
}

TEST_F(Steps, AStackingActionKillsPhotons) {
  classify = [](G4Track const& track) { return is_photon(track) ? fKill : fUrgent; };
  make_sensitive(tile, [&](G4Step const& step) { score("tile", step.GetTotalEnergyDeposit()); });
  per_event = 4;
  expect_same_scores(2000);
}

TEST_F(Steps, AStackingActionHasItsStages) {
  int stage = 0;
  classify = [&](G4Track const& track) {
    return stage == 0 && is_photon(track) ? fWaiting : fUrgent;
  };
  on_stage = [&] { score("stages", ++stage); };
  on_step = [&](G4Step const& step) {
    score("stage " + std::to_string(stage), step.GetTotalEnergyDeposit());
  };
  after_event = [&](G4Event const& /*event*/) { stage = 0; };
  expect_same_scores(3000);
}

TEST_F(Steps, KillingATrackHasGeant4sEffect) {
  on_step = [&](G4Step const& step) {
    G4Track& track = *step.GetTrack();
    score("deposit", step.GetTotalEnergyDeposit());
    if (track.GetParentID() == 0 || volume_of(step) != "tile") return;
    track.SetTrackStatus(is_photon(track) && track.GetKineticEnergy() < 2 * MeV ? fStopAndKill
                         : is_photon(track) ? track.GetTrackStatus()
                                            : fKillTrackAndSecondaries);
  };
  expect_same_scores(4000);
}

TEST_F(Steps, AChangedOrSuspendedTrackGoesOnFromThere) {
  before_track = [](G4Track const& track, G4TrackingManager& tracking) {
    if (track.GetParentID() == 1 && track.GetCurrentStepNumber() == 0) {
      const_cast<G4Track&>(track).SetMomentumDirection({1, 0, 0});
      tracking.GetSteppingManager()->GetStep()->GetPostStepPoint()->SetMomentumDirection({1, 0, 0});
    }
  };
  classify = [](G4Track const& track) {
    if (track.GetParentID() == 1 && track.GetCurrentStepNumber() == 0) {
      const_cast<G4Track&>(track).SetKineticEnergy(track.GetKineticEnergy() / 2);
    }
    return fUrgent;
  };
  on_step = [&](G4Step const& step) {
    G4Track& track = *step.GetTrack();
    score("deposit", step.GetTotalEnergyDeposit());
    score("sideways", step.GetTotalEnergyDeposit() * std::abs(track.GetPosition().x()));
    if (track.GetTrackStatus() == fAlive && !step.IsLastStepInVolume() && is_photon(track))
      track.SetTrackStatus(fSuspend);
  };
  expect_same_scores(4000, 0.025);
}

TEST_F(Steps, AnAbortedEventEndsAtOnce) {
  on_step = [&](G4Step const& step) {
    score("steps");
    if (step.GetTrack()->GetParentID() != 0) manager->AbortEvent();
    score("of secondaries", step.GetTrack()->GetParentID() != 0 ? 1 : 0);
  };
  EXPECT_THAT(run(5)["of secondaries"], testing::Each(1));
}

TEST_F(Steps, FollowTheProgramsSeed) {
  score_deposits();
  G4Random::setTheSeed(7);
  Scores const first = run(3);
  EXPECT_NE(run(3), first);
  G4Random::setTheSeed(7);
  EXPECT_EQ(run(3), first);
}

}  // namespace
}  // namespace showerbench
