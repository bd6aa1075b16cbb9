#include "geant4/app/readout.hpp"

#include <G4LossTableManager.hh>
#include <G4SDManager.hh>
#include <G4Step.hh>
#include <Randomize.hh>
#include <utility>

#include "geant4/app/construction.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

thread_local EventReadout* thread_readout = nullptr;

/// A neutral particle leaves its deposit at the end of its step.
bool is_spread(G4Step const& step) { return step.GetPreStepPoint()->GetCharge() != 0; }

/// The recoil of a nucleus gives none.
double light_of(G4Step const& step, double constant) {
  if (constant == 0) return step.GetTotalEnergyDeposit();
  double const loss = step.GetTotalEnergyDeposit() - step.GetNonIonizingEnergyDeposit();
  if (loss <= 0) return 0;
  double length = step.GetStepLength();
  if (!is_spread(step) || length == 0) {
    length = G4LossTableManager::Instance()->GetRange(
        G4Electron::Definition(), loss, step.GetPreStepPoint()->GetMaterialCutsCouple());
  }
  return quenched(loss, length / CLHEP::cm, constant);
}

/// How many levels two touchables share, from the world down.
std::size_t shared_levels(G4NavigationHistory const& a, G4NavigationHistory const& b) {
  G4int level = 0;
  while (std::cmp_less_equal(level, std::min(a.GetDepth(), b.GetDepth())) &&
         a.GetVolume(level) == b.GetVolume(level) &&
         a.GetReplicaNo(level) == b.GetReplicaNo(level)) {
    ++level;
  }
  return level;
}

bool is_same(G4NavigationHistory const& a, G4NavigationHistory const& b) {
  return shared_levels(a, b) > std::max(a.GetDepth(), b.GetDepth());
}

}  // namespace

KeptEvents::KeptEvents(model::Detector const& detector, Problem const& problem, EventWriter& writer)
    : sensitive(problem.deposits ? sensitive_volumes(detector, problem.deposits->volumes)
                                 : std::vector<bool>()),
      has_times(problem.deposits && problem.deposits->time),
      birks(birks_constants(detector, problem.deposits.value_or(DepositRequest{}))),
      grid(problem.shower_grid ? std::optional(Cylinder(detector, *problem.shower_grid))
                               : std::nullopt),
      screens(problem.crossings ? screens_of(detector, problem.crossings->volumes)
                                : std::vector<Screen>()),
      writer_(writer),
      next_(problem.first_event) {
  if (problem.deposits) readout_.emplace(detector, geometry_.emplace(detector), sensitive);
}

void KeptEvents::add(EventBlock block) {
  std::sort(block.hits.begin(), block.hits.end());
  std::sort(block.crossings.begin(), block.crossings.end());
  if (readout_) block.readout = &*readout_;
  std::scoped_lock const lock(mutex_);
  early_.emplace(block.first, std::move(block));
  for (; early_.contains(next_); early_.erase(next_++)) writer_.write(early_[next_]);
}

EventReadout::EventReadout(KeptEvents& kept, Construction const& construction)
    : G4VSensitiveDetector("deposits"), kept_(kept), construction_(construction) {
  G4SDManager::GetSDMpointer()->AddNewDetector(this);
  thread_readout = this;
}

EventReadout* EventReadout::own() { return thread_readout; }

G4bool EventReadout::ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) {
  std::uint64_t const quanta = track_to_quanta(step->GetTotalEnergyDeposit());
  if (quanta == 0) return false;
  G4StepPoint const& start = *step->GetPreStepPoint();
  std::uint64_t const number = number_of(*start.GetTouchable());
  auto const add = [&](ChannelHit::Kind kind, std::uint64_t amount) {
    hits_.add({ChannelHit::key_of(0, number, kind), amount});
  };
  add(ChannelHit::deposit, quanta);
  if (kept_.has_times) {
    G4StepPoint const& point = is_spread(*step) ? start : *step->GetPostStepPoint();
    add(ChannelHit::time, ChannelHit::time_amount(point.GetGlobalTime() / CLHEP::s));
  }
  if (!kept_.birks.empty()) {
    add(ChannelHit::visible,
        track_to_quanta(light_of(*step, kept_.birks[construction_.tally_of(start)])));
  }
  return true;
}

void EventReadout::add_step(G4Step const& step) {
  if (kept_.grid && step.GetTotalEnergyDeposit() > 0) add_to_grid(step);
  if (!kept_.screens.empty() && step.GetPostStepPoint()->GetStepStatus() == fGeomBoundary)
    add_crossing(step);
}

void EventReadout::add_rows(std::span<ChannelHit const> hits,
                            std::span<CrossingRow const> crossings) {
  for (ChannelHit const& hit : hits) hits_.add(hit);
  crossings_.insert(crossings_.end(), crossings.begin(), crossings.end());
}

void EventReadout::add_to_grid(G4Step const& step) {
  CylinderView const grid = kept_.grid->view();
  G4LogicalVolume const& logical = *step.GetPreStepPoint()->GetPhysicalVolume()->GetLogicalVolume();
  if (grid.counted[construction_.index_of(logical)] == 0) return;
  std::uint32_t const cell = grid.cell_of(from_geant4(spot_of(step), CLHEP::cm));
  if (cell == no_index) return;
  hits_.add({ChannelHit::key_of(0, cell, ChannelHit::grid_cell),
             track_to_quanta(step.GetTotalEnergyDeposit())});
}

/// By the rule of the engine's `Crossings`.
void EventReadout::add_crossing(G4Step const& step) {
  G4StepPoint const& point = *step.GetPostStepPoint();
  G4NavigationHistory const& before = *step.GetPreStepPoint()->GetTouchable()->GetHistory();
  G4NavigationHistory const& after = *point.GetTouchable()->GetHistory();
  if (is_same(before, after) || point.GetKineticEnergy() == 0) return;
  std::pair const place(step.GetTrack()->GetTrackID(), step.GetTrack()->GetCurrentStepNumber());
  if (last_.track_and_step == std::pair(place.first, place.second - 1) &&
      step.GetStepLength() < longest_return * CLHEP::cm &&
      is_same(*last_.start->GetHistory(), after)) {
    crossings_.resize(last_.rows_before);
    return;
  }
  last_ = {place, step.GetPreStepPoint()->GetTouchableHandle(), crossings_.size()};
  std::size_t const shared = shared_levels(before, after);
  for (std::size_t level = after.GetDepth() + 1; level-- > std::min(shared, after.GetDepth());) {
    std::size_t const volume =
        construction_.index_of(*after.GetVolume(static_cast<G4int>(level))->GetLogicalVolume());
    if (!kept_.screens[volume].chosen) continue;
    auto const [x, y, z] = from_geant4(point.GetPosition(), CLHEP::cm);
    auto const [u, v, w] = from_geant4(point.GetMomentumDirection());
    crossings_.push_back({0,
                          point.GetGlobalTime() / CLHEP::s,
                          point.GetKineticEnergy(),
                          {x, y, z},
                          {u, v, w},
                          step.GetTrack()->GetDefinition()->GetPDGEncoding(),
                          static_cast<std::uint32_t>(volume)});
    return;
  }
}

void EventReadout::EndOfEvent(G4HCofThisEvent* /*collections*/) {
  Shot const* const shot = current_shot();
  if (shot == nullptr) return;
  last_.track_and_step = {};
  kept_.add({shot->index,
             shot->index,
             {{shot->number, shot->weight, shot->energy}},
             hits_.take(),
             std::exchange(crossings_, {})});
}

/// The sensitive touchables that one copy of a volume brings. Numbers them as `Readout` does.
std::uint64_t EventReadout::count(G4LogicalVolume const* logical) {
  if (auto const known = counts_.find(logical); known != counts_.end()) return known->second;
  std::uint64_t sum = logical->GetSensitiveDetector() == this ? 1 : 0;
  for (std::size_t i = 0; i < logical->GetNoDaughters(); ++i) {
    G4VPhysicalVolume const* const daughter = logical->GetDaughter(i);
    offsets_[daughter] = sum;
    sum += daughter->GetMultiplicity() * count(daughter->GetLogicalVolume());
  }
  return counts_[logical] = sum;
}

std::uint64_t EventReadout::number_of(G4VTouchable const& touchable) {
  int const depth = touchable.GetHistoryDepth();
  if (counts_.empty()) count(touchable.GetVolume(depth)->GetLogicalVolume());
  std::uint64_t number = 0;
  for (int up = 0; up < depth; ++up) {
    G4VPhysicalVolume const* const physical = touchable.GetVolume(up);
    number += offsets_[physical];
    if (physical->IsReplicated()) {
      number += touchable.GetReplicaNumber(up) * count(physical->GetLogicalVolume());
    }
  }
  return number;
}

G4ThreeVector spot_of(G4Step const& step) {
  G4ThreeVector const end = step.GetPostStepPoint()->GetPosition();
  return is_spread(step) ? end - G4UniformRand() * step.GetDeltaPosition() : end;
}

}  // namespace shower::g4
