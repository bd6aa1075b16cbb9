#include "geant4/app/readout.hpp"

#include <G4SDManager.hh>
#include <G4Step.hh>
#include <unordered_map>
#include <utility>

#include "geant4/app/feed.hpp"
#include "geant4/offload/convert.hpp"
#include "transport/tally.hpp"

namespace shower::g4 {
namespace {

class EventReadout final : public G4VSensitiveDetector {
 public:
  EventReadout(DepositRows& rows, std::function<std::size_t(G4LogicalVolume const&)> index_of)
      : G4VSensitiveDetector("deposits"), rows_(rows), index_of_(std::move(index_of)) {}

  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    std::uint64_t const quanta = track_to_quanta(step->GetTotalEnergyDeposit());
    if (quanta == 0) return false;
    G4VTouchable const& touchable = *step->GetPreStepPoint()->GetTouchable();
    auto const [entry, is_new] = sums_.try_emplace(number_of(touchable));
    if (is_new) entry->second.channel = describe(touchable);
    entry->second.quanta += quanta;
    return true;
  }

  void EndOfEvent(G4HCofThisEvent* /*collections*/) override {
    Shot const* const shot = current_shot();
    if (shot == nullptr) return;
    std::vector<EventDeposit> deposits;
    for (auto& [number, sum] : std::exchange(sums_, {})) {
      deposits.push_back({shot->index, shot->number, number, std::move(sum.channel),
                          static_cast<double>(sum.quanta) / quanta_per_mev});
    }
    rows_.add(shot->index, std::move(deposits));
  }

 private:
  struct Sum {
    Channel channel;
    std::uint64_t quanta = 0;
  };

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

  [[nodiscard]] Channel describe(G4VTouchable const& touchable) const {
    Channel channel{index_of_(*touchable.GetVolume()->GetLogicalVolume()),
                    {},
                    from_geant4(touchable.GetTranslation(), CLHEP::cm)};
    for (int up = touchable.GetHistoryDepth(); up-- > 0;) {
      channel.copies.push_back(touchable.GetCopyNumber(up));
    }
    return channel;
  }

  DepositRows& rows_;
  std::function<std::size_t(G4LogicalVolume const&)> index_of_;
  std::unordered_map<G4LogicalVolume const*, std::uint64_t> counts_;
  std::unordered_map<G4VPhysicalVolume const*, std::uint64_t> offsets_;
  std::map<std::uint64_t, Sum> sums_;
};

}  // namespace

void DepositRows::add(std::uint64_t event, std::vector<EventDeposit> deposits) {
  std::scoped_lock const lock(mutex_);
  early_[event] = std::move(deposits);
  for (; file_ && early_.contains(next_); early_.erase(next_++)) {
    for (EventDeposit const& deposit : early_[next_]) file_->write(deposit);
  }
}

void DepositRows::discard() {
  std::scoped_lock const lock(mutex_);
  file_.reset();
}

G4VSensitiveDetector* make_readout(DepositRows& rows,
                                   std::function<std::size_t(G4LogicalVolume const&)> index_of) {
  auto* const readout = new EventReadout(rows, std::move(index_of));
  G4SDManager::GetSDMpointer()->AddNewDetector(readout);
  return readout;
}

}  // namespace shower::g4
