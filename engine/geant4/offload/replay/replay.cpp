#include "geant4/offload/replay/replay.hpp"

#include <G4EmSecondaryParticleType.hh>
#include <G4HadronicProcess.hh>
#include <G4VSensitiveDetector.hh>

namespace shower::g4 {
namespace {

/// A shorter step is too short for a field to matter.
constexpr double least_bent_step = 1 * CLHEP::mm;

/// Of an atom's products, the freed electron comes last.
int model_id_of(Action process, Particle particle, bool is_last) {
  if (process == action_of<Ionisation>()) return _DeltaElectron;
  if (process == action_of<Bremsstrahlung>()) return _Bremsstrahlung;
  if (process == action_of<Annihilation>()) return _Annihilation;
  if (process == action_of<PairProduction>()) return _PairProduction;
  if (particle == Particle::photon) return _Fluorescence;
  if (!is_last) return _AugerElectron;
  return process == action_of<Compton>() ? _ComptonElectron : _PhotoElectron;
}

}  // namespace

Replay::Replay(Run const& run, HostProcesses const& host, G4EventManager& events, Ledger& ledger)
    : plan_(run.plan),
      host_(host),
      ledger_(ledger),
      state_(ManagerState::of(events)),
      tracking_(*events.GetTrackingManager()),
      step_(*tracking_.GetSteppingManager()->GetStep()),
      pre_(*step_.GetPreStepPoint()),
      post_(*step_.GetPostStepPoint()),
      places_(run),
      nuclear_(host),
      fields_(run.plan) {}

void Replay::begin(G4Track& track, Place const& place) {
  place.assume();
  state_.stepped = &track;
  state_.volume = place.physical;
  track.SetNextTouchableHandle(place.touchable);
  track.SetVertexPosition(track.GetPosition());
  track.SetVertexMomentumDirection(track.GetMomentumDirection());
  track.SetVertexKineticEnergy(track.GetKineticEnergy());
  track.SetLogicalVolumeAtVertex(place.logical);
  // As `G4Step::InitializeStep`, which would look up what the place has at hand.
  G4DynamicParticle const& particle = *track.GetDynamicParticle();
  step_.SetTrack(&track);
  step_.SetStepLength(0);
  step_.ResetTotalEnergyDeposit();
  track.SetStepLength(0);
  post_.SetPosition(track.GetPosition());
  post_.SetMomentumDirection(particle.GetMomentumDirection());
  post_.SetPolarization(particle.GetPolarization());
  post_.SetKineticEnergy(particle.GetKineticEnergy());
  post_.SetVelocity(track.GetVelocity());
  post_.SetGlobalTime(track.GetGlobalTime());
  post_.SetLocalTime(track.GetLocalTime());
  post_.SetProperTime(particle.GetProperTime());
  post_.SetMass(particle.GetMass());
  post_.SetCharge(particle.GetCharge());
  post_.SetWeight(track.GetWeight());
  post_.SetSafety(0);
  post_.SetProcessDefinedStep(nullptr);
  post_.SetStepStatus(fUndefined);
  end_in(place);
  step_.CopyPostToPreStepPoint();
}

inline void Replay::end_in(Place const& place) {
  post_.SetTouchableHandle(place.touchable);
  post_.SetMaterial(place.material);
  post_.SetMaterialCutsCouple(place.couple);
  post_.SetSensitiveDetector(place.detector);
}

Replay::Outcome Replay::play(G4Track& track, Cue const& cue) {
  StepRecord const& record = *cue.record;
  Place const* place = cue.place;
  std::uint32_t next = cue.row;
  if (place == nullptr) {
    TrackRow const& birth = record.read(cue.row);
    place = &places_.at(birth);
    if (!place->is(*track.GetNextTouchable())) return Outcome::diverged;
    place->assume();
    next = birth.next;
  }
  while (next != no_index) {
    TrackRow const& row = record.read(next);
    Particle const particle = row.particle;
    record.expect(next = row.next);
    G4ThreeVector const position = place->position_of(row);
    double const length = row.length() * CLHEP::cm;
    bool const is_photon = particle == Particle::photon;
    if (place->has_field && !is_photon && length > least_bent_step &&
        !fields_.agrees(*place, post_.GetPosition(), position, post_.GetGlobalTime())) {
      return Outcome::diverged;
    }
    open_step(track);
    double const share = nuclear_.along(particle, *place->couple, pre_.GetKineticEnergy(), length);
    if (share != NuclearReactions::none) {
      react(row, position, share);
      show(track, *place);
      return Outcome::ran_out;
    }
    take_row(track, row, *place, position);
    Place const& from = *std::exchange(
        place, row.ended_by == Action::charged_boundary ? &cross(track, row) : place);
    step_.UpdateTrack();
    if (row.branch != 0) add_secondaries(track, cue, row, from);
    double const signature = signature_of(track);
    show(track, from);
    if (!is_alive(track)) return Outcome::ran_out;
    if (signature_of(track) != signature) return Outcome::diverged;
    if (signature_of(post_.GetPosition(), post_.GetMomentumDirection(), post_.GetKineticEnergy()) !=
        signature) {
      step_.UpdateTrack();
      return Outcome::diverged;
    }
  }
  bool const is_within = plan_.shares[cue.share].hands_back[place->volume] == 0;
  return is_within && track.GetKineticEnergy() > 0 ? Outcome::abandoned : Outcome::ran_out;
}

inline void Replay::open_step(G4Track& track) {
  track.IncrementCurrentStepNumber();
  step_.CopyPostToPreStepPoint();
  step_.ResetTotalEnergyDeposit();
  step_.SetPointerToVectorOfAuxiliaryPoints(nullptr);
  step_.SetControlFlag(NormalCondition);
  step_.ClearLastStepFlag();
  if (pre_.GetStepStatus() == fGeomBoundary || track.GetCurrentStepNumber() == 1) {
    step_.SetFirstStepFlag();
    track.SetTouchableHandle(track.GetNextTouchableHandle());
  } else {
    step_.ClearFirstStepFlag();
  }
}

/// As in Geant4, at the speed of the step's start.
inline void Replay::advance(G4ThreeVector const& position, double length, double wait) {
  double const time = wait + (length > 0 ? length / pre_.GetVelocity() : 0);
  double const mass = pre_.GetMass();
  step_.SetStepLength(length);
  post_.SetPosition(position);
  post_.AddGlobalTime(time);
  post_.AddLocalTime(time);
  if (mass > 0) post_.AddProperTime(time * mass / (mass + pre_.GetKineticEnergy()));
}

inline void Replay::take_row(G4Track& track, TrackRow const& row, Place const& from,
                             G4ThreeVector const& position) {
  advance(position, row.length() * CLHEP::cm, row.wait() * CLHEP::s);
  step_.SetTotalEnergyDeposit(row.loss);
  post_.SetKineticEnergy(row.energy);
  post_.SetMomentumDirection(from.direction_of(row));
  if (row.particle != Particle::photon)
    post_.SetVelocity(CLHEP::c_light * std::sqrt(beta_squared(row.energy)));

  bool const annihilates = row.ended_by == action_of<Annihilation>() && row.branch != 0;
  bool const runs_out =
      row.ended_by == Action::none || (row.ended_by == action_of<Annihilation>() && !annihilates);
  Action const process = runs_out ? action_of<Ionisation>() : row.ended_by;
  post_.SetProcessDefinedStep(host_.of(row.particle).named[static_cast<int>(process)]);
  if (runs_out || process == Action::charged_interior) {
    post_.SetStepStatus(fAlongStepDoItProc);
  } else {
    post_.SetStepStatus(annihilates && pre_.GetKineticEnergy() == 0 ? fAtRestDoItProc
                                                                    : fPostStepDoItProc);
  }
  if (row.energy > 0) return;
  track.SetTrackStatus(row.particle == Particle::positron && !annihilates ? fStopButAlive
                                                                          : fStopAndKill);
}

inline Place const& Replay::cross(G4Track& track, TrackRow const& row) {
  Place const& place = places_.at(row);
  place.assume();
  end_in(place);
  post_.SetStepStatus(place.physical != nullptr ? fGeomBoundary : fWorldBoundary);
  step_.SetLastStepFlag();
  if (place.physical == nullptr) {
    track.SetTrackStatus(fStopAndKill);
    ledger_.escaped_energy += row.energy;
  }
  return place;
}

inline void Replay::add_secondaries(G4Track const& parent, Cue const& cue, TrackRow const& step,
                                    Place const& place) {
  births_.clear();
  for (TrackRow const* row = &step; (row = row->next_secondary()) != nullptr;)
    births_.push_back(row);
  for (std::size_t index = births_.size(); index-- > 0;) {
    TrackRow const& row = *births_[index];
    if (row.energy == 0 && row.particle != Particle::positron) continue;
    (*cue.record).expect(row.next);
    auto* const track =
        new G4Track(new G4DynamicParticle(definitions_[static_cast<int>(row.particle)],
                                          place.direction_of(row), row.energy),
                    post_.GetGlobalTime(), post_.GetPosition());
    track->SetTouchableHandle(place.touchable);
    track->SetParentID(parent.GetTrackID());
    track->SetWeight(parent.GetWeight());
    track->SetCreatorProcess(post_.GetProcessDefinedStep());
    track->SetCreatorModelID(model_id_of(step.ended_by, row.particle, index == 0));
    step_.GetfSecondary()->push_back(track);
    secondaries.push_back({cue.record, row.next, cue.share, track, signature_of(*track), &place});
  }
}

void Replay::react(TrackRow const& row, G4ThreeVector const& end, double share) {
  Particle const particle = row.particle;
  G4ThreeVector const chord = end - pre_.GetPosition();
  double const length = row.length() * CLHEP::cm;
  // The chord of a bent step may leave the volume, and a track that has run out could not react.
  if (particle != Particle::photon && (chord.mag() < 0.99 * length || row.energy == 0)) share = 0;
  double const loss = particle == Particle::photon ? 0 : share * row.loss;
  advance(pre_.GetPosition() + share * chord, share * length, 0);
  step_.SetTotalEnergyDeposit(loss);
  post_.SetKineticEnergy(pre_.GetKineticEnergy() - loss);
  post_.SetStepStatus(fPostStepDoItProc);
  post_.SetProcessDefinedStep(host_.of(particle).nuclear);
  step_.UpdateTrack();
  nuclear_.perform(particle, step_);
  ++ledger_.nuclear_reactions;
}

inline void Replay::show(G4Track& track, Place const& place) {
  track.AddTrackLength(step_.GetStepLength());
  ++ledger_.engine.steps;
  ledger_.engine.deposit += step_.GetTotalEnergyDeposit();
  auto const made = static_cast<int>(step_.GetNumberOfSecondariesInCurrentStep());
  state_.status = post_.GetStepStatus();
  state_.volume = place.physical;
  state_.secondaries_at_rest = state_.status == fAtRestDoItProc ? made : 0;
  state_.secondaries_along_step = 0;
  state_.secondaries_after_step = made - state_.secondaries_at_rest;
  if (place.detector != nullptr) place.detector->Hit(&step_);
  if (auto* const action = tracking_.GetSteppingManager()->GetUserAction())
    action->UserSteppingAction(&step_);
  if (place.regional_action != nullptr) place.regional_action->UserSteppingAction(&step_);
  if (tracking_.GetStoreTrajectory() != 0) tracking_.GimmeTrajectory()->AppendStep(&step_);
  if (state_.is_aborted) track.SetTrackStatus(fKillTrackAndSecondaries);
}

}  // namespace shower::g4
