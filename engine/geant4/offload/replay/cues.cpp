#include "geant4/offload/replay/cues.hpp"

#include "core/stopwatch.hpp"

namespace shower::g4 {
namespace {

// How far down the stack a batch is gathered from.
constexpr std::size_t core_reach = 256;
constexpr std::size_t card_reach = 16384;

}  // namespace

void Cues::file(std::size_t first, std::vector<Cue>& secondaries) {
  cues_.resize(std::min(first, stack_.size()));
  auto next = secondaries.begin();
  for (std::size_t place = cues_.size(); place < stack_.size(); ++place) {
    auto const cue =
        std::ranges::find(next, secondaries.end(), stack_[place].GetTrack(), &Cue::track);
    if (cue == secondaries.end()) {
      cues_.emplace_back();
    } else {
      cues_.push_back(std::move(*cue));
      next = cue + 1;
    }
  }
  secondaries.clear();
}

Cue Cues::ask(G4Track const& track, int share) {
  Stopwatch const clock;
  StepService& service = *run_.engines->steps[share];
  if (!desks_[share]) desks_[share].reset(new StepDesk{{service.setup(), part_energy()}});
  if (!event_serial_) event_serial_ = random_serial() << 9;
  // A card takes as long over many showers as over one. A core's steps should stay in its cache.
  RecordPool::Hold record;
  if (service.gpu() != nullptr) {
    gather(track, share, run_.plan.highest_energy, card_reach);
    record = records_.take(false);
    if (service.record_on_card(batch_, *record, *desks_[share])) {
      ledger_.energy_on_card += batch_energy_;
    } else {
      record = {};
    }
  }
  if (!record) {
    gather(track, share, part_energy() / 2, core_reach);
    record = records_.take(batch_energy_ > 100 * units::MeV);
    service.record_on_core(batch_, *record, *desks_[share]);
  }
  cues_.resize(stack_.size());
  for (std::size_t index = 1; std::size_t const place : batch_places_) {
    G4Track const& other = *stack_[place].GetTrack();
    cues_[place] = {record, (*record).start_of(index++), share, &other, signature_of(other)};
  }
  ledger_.tracks += batch_.size();
  ledger_.energy += batch_energy_;
  ledger_.engine.seconds += clock.seconds();
  return {record, (*record).start_of(0), share, &track, signature_of(track)};
}

void Cues::take_up(Cue& cue) {
  Stopwatch const clock;
  part_.assign(1, *cue.put_off());
  part_cues_.assign(1, &cue);
  double energy = part_.front().energy;
  for (std::size_t down = 1; down <= std::min(cues_.size(), core_reach); ++down) {
    Cue& other = cues_[cues_.size() - down];
    FullTrack const* const track = other.share == cue.share ? other.put_off() : nullptr;
    if (track == nullptr) continue;
    if ((energy += track->energy) > part_energy()) break;
    part_.push_back(*track);
    part_cues_.push_back(&other);
  }
  RecordPool::Hold const record = records_.take(true);
  desks_[cue.share]->recorder.record(part_, *record);
  for (std::uint32_t index = 0; Cue* const each : part_cues_) {
    each->record = record;
    each->row = (*record).read(index++).next;
  }
  ledger_.engine.seconds += clock.seconds();
}

void Cues::add_to_batch(G4Track const& track) {
  auto const serial = static_cast<std::uint64_t>(track.GetTrackID()) << 24;
  batch_.push_back(primary_of(track, *event_serial_ + serial + track.GetCurrentStepNumber()));
  batch_energy_ += track.GetKineticEnergy();
}

void Cues::gather(G4Track const& first, int share, double most_energy, std::size_t reach) {
  batch_.clear();
  batch_places_.clear();
  batch_energy_ = 0;
  add_to_batch(first);
  reach = std::min<std::size_t>(stack_.size(), reach);
  for (std::size_t place = stack_.size();
       place-- > stack_.size() - reach && batch_energy_ < most_energy;) {
    G4Track const& track = *stack_[place].GetTrack();
    if (place < cues_.size() && cues_[place].is_for(track)) return;
    if (!engine_particle(*track.GetDefinition()) || !suits(track)) continue;
    G4VPhysicalVolume const* const volume = track.GetVolume();
    if (volume != nullptr && run_.plan.owner_of(*volume->GetLogicalVolume()) != share) continue;
    add_to_batch(track);
    batch_places_.push_back(place);
  }
}

}  // namespace shower::g4
