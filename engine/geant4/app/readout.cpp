#include "geant4/app/readout.hpp"

#include <G4SDManager.hh>
#include <G4Step.hh>
#include <unordered_map>
#include <utility>

#include "backend/event_flow.hpp"
#include "transport/scoring/tally.hpp"

namespace shower::g4 {
namespace {

class EventReadout final : public G4VSensitiveDetector {
 public:
  explicit EventReadout(DepositRows& rows) : G4VSensitiveDetector("deposits"), rows_(rows) {}

  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    std::uint64_t const quanta = track_to_quanta(step->GetTotalEnergyDeposit());
    if (quanta > 0) sums_[number_of(*step->GetPreStepPoint()->GetTouchable())] += quanta;
    return quanta > 0;
  }

  void EndOfEvent(G4HCofThisEvent* /*collections*/) override {
    if (Shot const* const shot = current_shot()) rows_.add(*shot, std::exchange(sums_, {}));
  }

 private:
  /// The sensitive touchables that one copy of a volume brings. Numbers them as `Readout` does.
  std::uint64_t count(G4LogicalVolume const* logical) {
    if (auto const known = counts_.find(logical); known != counts_.end()) return known->second;
    std::uint64_t sum = logical->GetSensitiveDetector() == this ? 1 : 0;
    for (std::size_t i = 0; i < logical->GetNoDaughters(); ++i) {
      G4VPhysicalVolume const* const daughter = logical->GetDaughter(i);
      offsets_[daughter] = sum;
      sum += daughter->GetMultiplicity() * count(daughter->GetLogicalVolume());
    }
    return counts_[logical] = sum;
  }

  std::uint64_t number_of(G4VTouchable const& touchable) {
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

  DepositRows& rows_;
  std::unordered_map<G4LogicalVolume const*, std::uint64_t> counts_;
  std::unordered_map<G4VPhysicalVolume const*, std::uint64_t> offsets_;
  DepositRows::Sums sums_;
};

}  // namespace

DepositRows::DepositRows(model::Detector const& detector, DepositRequest const& request,
                         DepositFile& file)
    : sensitive_(sensitive_volumes(detector, request.volumes)),
      geometry_(detector),
      readout_(detector, geometry_, sensitive_),
      file_(file) {}

void DepositRows::add(Shot const& shot, Sums const& sums) {
  EventDeposits event{shot.index, shot.number, shot.weight, {}};
  for (auto const& [number, quanta] : sums) {
    event.deposits.push_back({number, readout_.describe(geometry_, number),
                              static_cast<double>(quanta) / quanta_per_mev});
  }
  std::scoped_lock const lock(mutex_);
  early_[shot.index] = std::move(event);
  for (; early_.contains(next_); early_.erase(next_++)) file_.write(early_[next_]);
}

G4VSensitiveDetector* make_readout(DepositRows& rows) {
  auto* const readout = new EventReadout(rows);
  G4SDManager::GetSDMpointer()->AddNewDetector(readout);
  return readout;
}

}  // namespace shower::g4
