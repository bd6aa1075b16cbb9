#include <fmt/format.h>

#include <G4StateManager.hh>
#include <G4VStateDependent.hh>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <showerbench/offload.hpp>
#include <utility>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/exported_field.hpp"
#include "geant4/offload/tracking_manager.hpp"
#include "io/tables/maps/field_map_file.hpp"

namespace showerbench {
namespace {

/// A fatal G4Exception ends in abort(), and exit() would destroy what other workers still use.
[[noreturn]] void exit_with(int code, std::string cause) {
  static std::mutex first_only;
  first_only.lock();
  std::cout.flush();
  std::fflush(stdout);
  std::ranges::replace(cause, '\n', ' ');
  std::fputs(fmt::format("showerbench: {}\n", cause).c_str(), stderr);
  std::fflush(stderr);
  std::_Exit(code);
}

/// Ends the program for the exception that is being handled: one line on standard error, and exit
/// code 2 for an `InputError` or else 1. Of several threads that call it, one speaks.
[[noreturn]] void refuse_and_exit() try { throw; } catch (shower::InputError const& error) {
  exit_with(2, error.what());
} catch (std::exception const& error) {
  exit_with(1, error.what());
}

/// Runs a task on the thread that makes it, before each of that thread's events. Geant4 owns it.
/// At a run's start it would be too soon: `BeginOfRunAction` may still set a field or a detector.
class BeforeEvents final : public G4VStateDependent {
 public:
  explicit BeforeEvents(std::function<void()> task) : task_(std::move(task)) {}

  G4bool Notify(G4ApplicationState next) override try {
    if (next == G4State_EventProc) task_();
    return true;
  } catch (...) {
    refuse_and_exit();
  }

 private:
  std::function<void()> task_;
};

}  // namespace

/// Keeps one engine from a run's first event until the master ends the run. The geometry, the cuts
/// and the field may change before the next.
class OffloadPhysics::Runs final : public G4VStateDependent {
 public:
  explicit Runs(OffloadOptions options) : options_(std::move(options)) {}

  shower::g4::Engine& engine() {
    std::scoped_lock const lock(mutex_);
    if (!engine_) set_up();
    return *engine_;
  }

  G4bool Notify(G4ApplicationState next) override {
    if (next == G4State_Idle && engine_) end_run();
    return true;
  }

  OffloadSummary summary;

 private:
  void set_up() {
    shower::Problem problem;
    problem.physics.msc = options_.msc;
    problem.physics.fluctuations = options_.fluctuations;
    if (!options_.field_map.empty()) {
      problem.field_map =
          std::make_shared<shower::FieldMap>(shower::read_field_map(options_.field_map));
    }
    shower::RunOptions run;
    run.mode = options_.gpu ? shower::Mode::gpu : shower::Mode::cpu;
    run.device = options_.device;
    if (options_.single_precision) run.precision = shower::Precision::single_precision;
    if (options_.track_slots > 0) run.track_slots = options_.track_slots;
    shower::g4::ExportedDetector exported = shower::g4::export_detector();
    std::vector<shower::Within> within = shower::g4::export_field(exported, problem);
    engine_.emplace(std::move(exported), problem, run, std::move(within));
  }

  void end_run() {
    shower::Totals const& totals = engine_->service().totals();
    std::uint64_t const lost = totals.count(shower::Counter::lost_tracks);
    double const lost_energy = totals.energy(shower::lost_energy_cell);
    summary.tracks += engine_->offloaded().particles;
    summary.energy += engine_->offloaded().energy;
    summary.escaped_energy += totals.energy(shower::escaped_energy_cell);
    summary.lost_tracks += lost;
    summary.lost_energy += lost_energy;
    engine_.reset();
    if (lost == 0) return;
    std::string const message = fmt::format(
        "{} tracks that circled in the field or were stuck were abandoned, with {:g} MeV", lost,
        lost_energy);
    G4Exception("showerbench", "LostTracks", JustWarning, message.c_str());
  }

  OffloadOptions options_;
  std::mutex mutex_;
  std::optional<shower::g4::Engine> engine_;
};

OffloadPhysics::OffloadPhysics(OffloadOptions options)
    : G4VPhysicsConstructor("showerbench"), runs_(std::make_unique<Runs>(std::move(options))) {}

OffloadPhysics::~OffloadPhysics() = default;

OffloadSummary OffloadPhysics::summary() const { return runs_->summary; }

void OffloadPhysics::ConstructParticle() { shower::g4::engine_particles(); }

void OffloadPhysics::ConstructProcess() {
  auto const engine = [this]() -> auto& { return runs_->engine(); };
  shower::g4::TrackingManager::install(engine, {}, refuse_and_exit);
  new BeforeEvents(engine);
}

}  // namespace showerbench
