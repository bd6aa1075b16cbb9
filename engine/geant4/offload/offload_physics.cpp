#include <G4RunManager.hh>
#include <G4StateManager.hh>
#include <G4UserWorkerInitialization.hh>
#include <G4VStateDependent.hh>
#include <showerbench/offload.hpp>

#include "geant4/offload/commands.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/ending.hpp"
#include "geant4/offload/worker_link.hpp"

namespace showerbench {
namespace {

using shower::g4::Runs;
using shower::g4::WorkerLink;

/// Links each worker as it starts, and passes all on to the program's own.
class LinkingInitialization final : public G4UserWorkerInitialization {
 public:
  LinkingInitialization(std::shared_ptr<Runs> runs, G4UserWorkerInitialization const* own)
      : runs_(std::move(runs)), own_(own != nullptr ? own : new G4UserWorkerInitialization) {}

  void WorkerInitialize() const override { own_->WorkerInitialize(); }
  void WorkerStart() const override {
    WorkerLink::install(runs_);
    own_->WorkerStart();
  }
  void WorkerRunStart() const override { own_->WorkerRunStart(); }
  void WorkerRunEnd() const override { own_->WorkerRunEnd(); }
  void WorkerStop() const override { own_->WorkerStop(); }

 private:
  std::shared_ptr<Runs> runs_;
  std::unique_ptr<G4UserWorkerInitialization const> own_;
};

}  // namespace

/// It lives on the master thread.
struct OffloadPhysics::State final : G4VStateDependent {
  explicit State(OffloadOptions options) : runs(std::make_shared<Runs>(std::move(options))) {}

  G4bool Notify(G4ApplicationState next) override try {
    if (next != G4State_Idle) return true;
    if (!is_linked.exchange(true)) link_unasked();
    runs->end_run();
    return true;
  } catch (...) {
    shower::g4::refuse_and_exit();
  }

  /// For a physics list that has constructed its processes without this constructor.
  void link_unasked() const {
    G4cout << "showerbench: the physics list skips its registered constructors, so the offload "
              "joins each thread by itself"
           << G4endl;
    G4RunManager& manager = *G4RunManager::GetRunManager();
    if (manager.GetRunManagerType() == G4RunManager::sequentialRM) return WorkerLink::install(runs);
    manager.SetUserInitialization(
        new LinkingInitialization(runs, manager.GetUserWorkerInitialization()));
  }

  std::shared_ptr<Runs> runs;
  shower::g4::Commands commands{runs->options};
  std::atomic<bool> is_linked = false;
};

OffloadPhysics::OffloadPhysics(OffloadOptions options)
    : G4VPhysicsConstructor("showerbench"), state_(std::make_unique<State>(std::move(options))) {}

OffloadPhysics::~OffloadPhysics() = default;

OffloadSummary OffloadPhysics::summary() const { return state_->runs->summary(); }

void OffloadPhysics::ConstructParticle() { shower::g4::engine_particles(); }

void OffloadPhysics::ConstructProcess() {
  state_->is_linked = true;
  WorkerLink::install(state_->runs);
}

}  // namespace showerbench
