#include "geant4/offload/replay/tracker.hpp"

#include <G4ProcessManager.hh>
#include <G4RichTrajectory.hh>
#include <G4SmoothTrajectory.hh>
#include <G4Trajectory.hh>

#include "core/stopwatch.hpp"

namespace shower::g4 {
namespace {

G4VTrajectory* new_trajectory(int kind, G4Track const& track) {
  if (kind == 2) return new G4SmoothTrajectory(&track);
  if (kind == 3 || kind == 4) return new G4RichTrajectory(&track);
  return new G4Trajectory(&track);
}

void discard(G4TrackVector& tracks) {
  for (G4Track const* const track : tracks) delete track;
  tracks.clear();
}

}  // namespace

Tracker::Tracker(Run const& run, HostProcesses const& host, G4EventManager& events,
                 RecordPool& records, Ledger& ledger)
    : ledger_(ledger),
      events_(events),
      tracking_(*events.GetTrackingManager()),
      stepping_(*tracking_.GetSteppingManager()),
      state_(ManagerState::of(events)),
      sums_hits_(run.plan.sums_hits),
      cues_(run, state_.urgent, records, ledger),
      replay_(run, host, events, ledger) {}

void Tracker::follow(G4Track* track) {
  follow_one(track);
  // Geant4 would hand over each of these next, by a longer way.
  while (cues_.has_next()) {
    G4VTrajectory* none = nullptr;
    follow_one(events_.GetStackManager()->PopNextTrack(&none));
  }
}

inline void Tracker::follow_one(G4Track* track) {
  // To read the clock takes as long as a step does, so of the engine's secondaries it times a
  // sample.
  constexpr int one_in = 61;
  Cue cue = cues_.claim();
  if (!cue.is_for(*track)) cue = {};
  double const weight = cue.place == nullptr                    ? 1
                        : ++secondaries_followed_ % one_in == 0 ? one_in
                                                                : 0;
  std::optional<Stopwatch> clock;
  if (weight > 0) clock.emplace();
  double const timed = ledger_.engine.seconds + ledger_.geant4.seconds;
  begin(*track, cue);
  step(*track, cue);
  end(track);
  if (!clock) return;
  ledger_.replay_seconds +=
      weight * (clock->seconds() - (ledger_.engine.seconds + ledger_.geant4.seconds - timed));
}

void Tracker::end_event() {
  cues_.end_event();
  replay_.end_event();
  suspended_trajectories_.clear();
}

inline void Tracker::begin(G4Track& track, Cue const& cue) {
  state_.is_tracking = true;
  state_.tracked = &track;
  state_.is_aborted = false;
  discard(*tracking_.GimmeSecondaries());
  if (cue.place != nullptr) {
    replay_.begin(track, *cue.place);
  } else {
    stepping_.SetInitialStep(&track);
  }
  track.SetStep(stepping_.GetStep());
  if (tracking_.GimmeTrajectory() != nullptr) tracking_.SetTrajectory(nullptr);
  if (auto* const action = tracking_.GetUserTrackingAction()) action->PreUserTrackingAction(&track);
  if (tracking_.GetStoreTrajectory() != 0 && tracking_.GimmeTrajectory() == nullptr) {
    tracking_.SetTrajectory(new_trajectory(tracking_.GetStoreTrajectory(), track));
  }
}

inline void Tracker::step(G4Track& track, Cue& cue) {
  using enum Replay::Outcome;
  bool is_located = cue.place == nullptr;
  Replay::Outcome outcome = ran_out;
  if (cue.record && !cue.is_for(track)) cue = {};
  if (cue.record && cue.place == nullptr && is_alive(track) && owner_of(track) != cue.share)
    cue = {};
  if (is_alive(track) && cue.put_off() != nullptr) cues_.take_up(cue);
  while (is_alive(track)) {
    if (!cue.record && outcome == ran_out) {
      if (int const share = owner_of(track); share != Plan::geant4) cue = cues_.ask(track, share);
    }
    if (cue.record) {
      int const steps_before = track.GetCurrentStepNumber();
      outcome = replay_.play(track, cue);
      cue.record = {};
      if (track.GetCurrentStepNumber() == steps_before) outcome = diverged;
      is_located = false;
    } else {
      step_in_geant4(track, is_located, outcome == abandoned);
      outcome = ran_out;
    }
  }
}

int Tracker::owner_of(G4Track const& track) const {
  if (sums_hits_ || track.GetTrackStatus() != fAlive || !cues_.suits(track)) return Plan::geant4;
  return replay_.owner_of(*track.GetNextVolume()->GetLogicalVolume());
}

void Tracker::step_in_geant4(G4Track& track, bool is_located, bool to_the_end) {
  Stopwatch const clock;
  G4Step& step = *stepping_.GetStep();
  if (!is_located) {
    G4StepPoint const last = *step.GetPostStepPoint();
    G4TouchableHandle const origin = track.GetOriginTouchableHandle();
    track.SetTouchableHandle(track.GetNextTouchableHandle());
    stepping_.SetInitialStep(&track);
    track.SetOriginTouchableHandle(origin);
    step.GetPostStepPoint()->SetStepStatus(last.GetStepStatus());
    step.GetPostStepPoint()->SetProcessDefinedStep(last.GetProcessDefinedStep());
    if (!is_alive(track)) return;
  }
  G4ProcessManager& processes = *track.GetDefinition()->GetProcessManager();
  stepping_.GetProcessNumber();
  processes.StartTracking(&track);
  do {
    track.IncrementCurrentStepNumber();
    stepping_.Stepping();
    ++ledger_.geant4.steps;
    ledger_.geant4.deposit += step.GetTotalEnergyDeposit();
    if (tracking_.GetStoreTrajectory() != 0) tracking_.GimmeTrajectory()->AppendStep(&step);
    if (state_.is_aborted) track.SetTrackStatus(fKillTrackAndSecondaries);
  } while (is_alive(track) && (to_the_end || owner_of(track) == Plan::geant4));
  processes.EndTracking();
  ledger_.geant4.seconds += clock.seconds();
}

inline void Tracker::end(G4Track* track) {
  if (auto* const action = tracking_.GetUserTrackingAction()) action->PostUserTrackingAction(track);
  state_.is_tracking = false;
  G4TrackStatus const status = track->GetTrackStatus();
  bool const goes_on =
      status != fStopAndKill && status != fKillTrackAndSecondaries && status != fAlive;
  if (tracking_.GimmeTrajectory() != nullptr)
    keep_trajectory(*track, goes_on && status != fPostponeToNextEvent);
  G4TrackVector& secondaries = *tracking_.GimmeSecondaries();
  if (status == fKillTrackAndSecondaries) discard(secondaries);
  if (goes_on) events_.GetStackManager()->PushOneTrack(track);
  if (!secondaries.empty() || !replay_.secondaries.empty()) {
    std::size_t const first = state_.urgent.size();
    events_.StackTracks(&secondaries);
    cues_.file(first, replay_.secondaries);
  }
  if (!goes_on) delete track;
}

void Tracker::keep_trajectory(G4Track const& track, bool goes_on) {
  std::unique_ptr<G4VTrajectory> trajectory(tracking_.GimmeTrajectory());
  tracking_.SetTrajectory(nullptr);
  if (tracking_.GetStoreTrajectory() == 0) return;
  if (auto earlier = suspended_trajectories_.extract(track.GetTrackID())) {
    earlier.mapped()->MergeTrajectory(trajectory.get());
    trajectory = std::move(earlier.mapped());
  }
  if (goes_on) {
    suspended_trajectories_[track.GetTrackID()] = std::move(trajectory);
    return;
  }
  if (state_.trajectories == nullptr) {
    state_.trajectories = new G4TrajectoryContainer;
    events_.GetNonconstCurrentEvent()->SetTrajectoryContainer(state_.trajectories);
  }
  state_.trajectories->insert(trajectory.release());
}

}  // namespace shower::g4
