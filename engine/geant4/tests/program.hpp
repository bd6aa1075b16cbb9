#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <G4Electron.hh>
#include <G4EmParameters.hh>
#include <G4EmStandardPhysics.hh>
#include <G4Event.hh>
#include <G4Gamma.hh>
#include <G4PVReplica.hh>
#include <G4ParticleGun.hh>
#include <G4Positron.hh>
#include <G4RunManager.hh>
#include <G4SDManager.hh>
#include <G4UImanager.hh>
#include <G4UIsession.hh>
#include <G4UserEventAction.hh>
#include <G4UserStackingAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4UserTrackingAction.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <map>
#include <showerbench/offload.hpp>

#include "geant4/data.hpp"
#include "geant4/tests/volumes.hpp"

namespace showerbench {

using testing::HasSubstr;
using testing::Not;

inline void command(std::string const& text) {
  ASSERT_EQ(G4UImanager::GetUIpointer()->ApplyCommand(text), 0) << text;
}

/// A serial Geant4 program with the library. A test fills in its parts, and then runs it with the
/// offload and without. A process can hold one run manager, and CTest gives each test its own.
class Program : public testing::Test {
 protected:
  /// By name, and then by event.
  using Scores = std::map<std::string, std::vector<double>>;

  Program() { use(new G4EmStandardPhysics(0)); }

  void use(G4VPhysicsConstructor* em) const {
    physics->ReplacePhysics(em);
    G4EmParameters::Instance()->SetMaxEnergy(10 * GeV);  // Shorter tables are sooner built.
  }

  /// Adds to the event's score of this name.
  void score(std::string const& name, double amount = 1) {
    std::vector<double>& by_event = scores_[name];
    by_event.resize(events_ + 1);
    by_event.back() += amount;
  }

  void score_deposits() {
    on_step = [this](G4Step const& step) {
      if (step.GetTotalEnergyDeposit() > 0) score(volume_of(step), step.GetTotalEnergyDeposit());
    };
  }

  static std::string const& volume_of(G4Step const& step) {
    return step.GetPreStepPoint()->GetPhysicalVolume()->GetName();
  }

  void initialize() {
    if (std::exchange(is_initialized_, true)) return;
    G4UImanager::GetUIpointer()->SetCoutDestination(&log_);
    physics->RegisterPhysics(offload = new OffloadPhysics(options));
    manager->SetUserInitialization(hall);
    manager->SetUserInitialization(physics);
    manager->SetUserAction(new Gun(*this));
    manager->SetUserAction(new Events(*this));
    manager->SetUserAction(new Stacking(*this));
    manager->SetUserAction(new Tracking(*this));
    manager->SetUserAction(new Stepping(*this));
    manager->Initialize();
  }

  Scores run(int events) {
    initialize();
    events_ = 0;
    log_.text.clear();
    manager->BeamOn(events);
    for (auto& [name, by_event] : scores_) by_event.resize(events);
    return std::exchange(scores_, {});
  }

  /// Each score is Geant4's own within 2%, and three errors, none of which is above `most_error`.
  void expect_same_scores(int events, double most_error = 0.015) {
    Scores offloaded = run(events);
    tables = log_.text;
    command("/showerbench/enable false");
    Scores const alone = run(events);
    command("/showerbench/enable true");
    EXPECT_THAT(log_.text, Not(HasSubstr("showerbench")));
    EXPECT_FALSE(alone.empty());
    EXPECT_EQ(offloaded.size(), alone.size());
    for (auto const& [name, by_event] : alone) {
      auto const [expected, variance] = mean_of(by_event);
      auto const [found, other_variance] = mean_of(offloaded[name]);
      double const error = std::sqrt(variance + other_variance);
      EXPECT_LT(error, most_error * std::abs(expected)) << name;
      EXPECT_NEAR(found, expected, 0.02 * std::abs(expected) + 3 * error) << name << "\n" << tables;
    }
  }

  /// Ten layers from z = 0, each 4 mm of lead and then a tile of 6 mm. Returns the tile.
  G4LogicalVolume* add_calorimeter() {
    G4LogicalVolume* const stack = box("stack", "G4_Pb", {10 * cm, 10 * cm, 5 * cm});
    G4LogicalVolume* const layer = box("layer", "G4_Pb", {10 * cm, 10 * cm, 0.5 * cm});
    G4LogicalVolume* const tile = box("tile", "G4_POLYSTYRENE", {10 * cm, 10 * cm, 3 * mm});
    place(tile, layer, G4TranslateZ3D(2 * mm));
    new G4PVReplica("layer", layer, stack, kZAxis, 10, 1 * cm);
    place(stack, world, G4TranslateZ3D(5 * cm));
    return tile;
  }

  G4LogicalVolume* add_slab(char const* name, char const* filling, double thickness, double z) {
    G4LogicalVolume* const slab = box(name, filling, {30 * cm, 30 * cm, thickness / 2});
    place(slab, world, G4TranslateZ3D(z));
    return slab;
  }

  static void make_sensitive(G4LogicalVolume* logical, std::function<void(G4Step const&)> on_hit) {
    auto* const detector = new Detector(logical->GetName(), std::move(on_hit));
    G4SDManager::GetSDMpointer()->AddNewDetector(detector);
    logical->SetSensitiveDetector(detector);
  }

  [[nodiscard]] std::string const& log() const { return log_.text; }

  struct Hall final : G4VUserDetectorConstruction {
    G4VPhysicalVolume* Construct() override { return place(world, nullptr); }

    G4LogicalVolume* world = box("world", "G4_Galactic", {1 * m, 1 * m, 1 * m});
  };

  G4RunManager* manager = (shower::g4::find_data(), new G4RunManager);
  Hall* hall = new Hall;
  G4LogicalVolume* world = hall->world;
  G4VModularPhysicsList* physics = new G4VModularPhysicsList;
  OffloadOptions options;
  OffloadPhysics* offload = nullptr;
  std::string tables;  ///< What the last comparison printed with the offload.

  // The beam goes along z.
  G4ParticleDefinition* particle = G4Electron::Definition();
  int per_event = 1;
  double energy = 100 * MeV;
  double weight = 1;
  G4ThreeVector start{0, 0, -50 * cm};

  std::function<void(G4Step const&)> on_step = [](G4Step const&) {};
  std::function<void(G4Track const&, G4TrackingManager&)> before_track = [](auto&, auto&) {};
  std::function<void(G4Track const&, G4TrackingManager&)> after_track = [](auto&, auto&) {};
  std::function<G4ClassificationOfNewTrack(G4Track const&)> classify = [](auto&) {
    return fUrgent;
  };
  std::function<void()> on_stage = [] {};
  std::function<void(G4Event const&)> after_event = [](G4Event const&) {};

 private:
  template<class Action>
  struct Part : Action {
    explicit Part(Program& of) : program(of) {}

    Program& program;
  };

  struct Gun final : Part<G4VUserPrimaryGeneratorAction> {
    using Part::Part;
    void GeneratePrimaries(G4Event* event) override {
      G4ParticleGun gun(program.particle, program.per_event);
      gun.SetParticleEnergy(program.energy);
      gun.SetParticlePosition(program.start);
      gun.SetParticleMomentumDirection({0, 0, 1});
      gun.SetParticleWeight(program.weight);
      gun.GeneratePrimaryVertex(event);
    }
  };

  struct Events final : Part<G4UserEventAction> {
    using Part::Part;
    void EndOfEventAction(G4Event const* event) override {
      program.after_event(*event);
      ++program.events_;
    }
  };

  struct Stacking final : Part<G4UserStackingAction> {
    using Part::Part;
    G4ClassificationOfNewTrack ClassifyNewTrack(G4Track const* track) override {
      return program.classify(*track);
    }
    void NewStage() override { program.on_stage(); }
  };

  struct Tracking final : Part<G4UserTrackingAction> {
    using Part::Part;
    void PreUserTrackingAction(G4Track const* track) override {
      program.before_track(*track, *fpTrackingManager);
    }
    void PostUserTrackingAction(G4Track const* track) override {
      program.after_track(*track, *fpTrackingManager);
    }
  };

  struct Stepping final : Part<G4UserSteppingAction> {
    using Part::Part;
    void UserSteppingAction(G4Step const* step) override { program.on_step(*step); }
  };

  struct Detector final : G4VSensitiveDetector {
    Detector(G4String const& name, std::function<void(G4Step const&)> hit)
        : G4VSensitiveDetector(name), on_hit(std::move(hit)) {}
    G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
      on_hit(*step);
      return true;
    }

    std::function<void(G4Step const&)> on_hit;
  };

  struct Log final : G4UIsession {
    ~Log() override { G4UImanager::GetUIpointer()->SetCoutDestination(nullptr); }
    G4int ReceiveG4cout(G4String const& more) override {
      text += more;
      return 0;
    }

    std::string text;
  };

  /// With its variance.
  static std::pair<double, double> mean_of(std::vector<double> const& values) {
    auto const count = static_cast<double>(values.size());
    double sum = 0;
    double squares = 0;
    for (double const value : values) {
      sum += value;
      squares += value * value;
    }
    return {sum / count, std::max(squares - sum * sum / count, 0.0) / count / (count - 1)};
  }

  Log log_;
  Scores scores_;
  std::size_t events_ = 0;
  bool is_initialized_ = false;
};

}  // namespace showerbench
