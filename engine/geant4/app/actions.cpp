#include "geant4/app/actions.hpp"

#include <fmt/format.h>

#include <G4Event.hh>
#include <G4RandomDirection.hh>
#include <G4RunManager.hh>
#include <G4TrackingManager.hh>
#include <G4UserRunAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4UserTrackingAction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <regex>
#include <utility>

#include "geant4/app/looper_watch.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

thread_local std::optional<Scorer> thread_scorer;

class Generator final : public G4VUserPrimaryGeneratorAction {
 public:
  Generator(Feed& feed, std::uint64_t seed) : feed_(feed), seed_(seed) {}

  void GeneratePrimaries(G4Event* event) override {
    std::unique_ptr<Shot> shot = feed_.next();
    if (!shot) return G4RunManager::GetRunManager()->AbortRun(/*softAbort=*/true);
    // An event's random numbers depend on its place in the run, and not on its thread.
    auto const half = [](std::uint64_t word, int shift) {
      return static_cast<long>(word >> shift & 0xffffffff);
    };
    // The constant keeps them from being all zero, which MixMax refuses.
    std::array<long, 5> const seeds = {half(shot->index, 0), half(shot->index, 32) | 1L << 31,
                                       half(seed_, 0), half(seed_, 32), 0};
    G4Random::setTheSeeds(seeds.data(), 4);
    for (Shot::Start const& start : shot->starts) {
      auto* const particle = new G4PrimaryParticle(start.particle);
      particle->SetKineticEnergy(start.energy);
      particle->SetMomentumDirection(start.direction ? to_geant4(*start.direction).unit()
                                                     : G4RandomDirection());
      auto* const vertex =
          new G4PrimaryVertex(to_geant4(start.position, CLHEP::cm), start.time * CLHEP::s);
      vertex->SetPrimary(particle);
      event->AddPrimaryVertex(vertex);
    }
    thread_scorer->begin_event(*shot);
    event->SetUserInformation(shot.release());
  }

 private:
  Feed& feed_;
  std::uint64_t seed_;
};

class StepScoring final : public G4UserSteppingAction {
 public:
  void UserSteppingAction(G4Step const* step) override {
    scorer_.add_step(*step);
    if (EventReadout* const readout = EventReadout::own()) readout->add_step(*step);
    if (watch_.is_trapped(*step)) step->GetTrack()->SetTrackStatus(fStopAndKill);
  }

 private:
  Scorer& scorer_ = *thread_scorer;
  LooperWatch watch_;
};

struct TrackScoring final : G4UserTrackingAction {
  Scorer& scorer = *thread_scorer;

  void PreUserTrackingAction(G4Track const* track) override { scorer.group_of(*track); }
  void PostUserTrackingAction(G4Track const* track) override {
    scorer.end_track(*track, *fpTrackingManager->GimmeSecondaries());
  }
};

struct RunScoring final : G4UserRunAction {
  void EndOfRunAction(G4Run const* /*run*/) override { thread_scorer->drain(); }
};

}  // namespace

G4bool ThrowingHandler::Notify(char const* origin, char const* code, G4ExceptionSeverity severity,
                               char const* description) {
  constexpr int most_warnings = 10;
  static std::atomic<int> warnings = 0;
  if (severity == JustWarning && ++warnings > most_warnings) return false;
  std::string const message = std::regex_replace(
      fmt::format("Geant4: {} in {}: {}", code, origin, description), std::regex("\\s+"), " ");
  if (severity != JustWarning) throw std::runtime_error(message);
  fmt::print(stderr, "warning: {}{}\n", message,
             warnings == most_warnings ? " (further warnings are not shown)" : "");
  return false;
}

void Actions::Build() const {
  thread_local ThrowingHandler const handler;
  thread_scorer.emplace(make_scorer_());
  SetUserAction(new Generator(feed_, seed_));
  SetUserAction(new StepScoring);
  SetUserAction(new TrackScoring);
  SetUserAction(new RunScoring);
}

Scorer& Actions::scorer() { return *thread_scorer; }

}  // namespace shower::g4
