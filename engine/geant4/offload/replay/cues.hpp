#pragma once

#include <G4TrackStack.hh>

#include "geant4/offload/replay/places.hpp"
#include "geant4/offload/replay/record_pool.hpp"

namespace shower::g4 {

/// It changes with all that the engine's steps for a track follow from.
inline double signature_of(G4ThreeVector const& position, G4ThreeVector const& direction,
                           double energy) {
  return position.dot({1, 1.37, 1.91}) + direction.dot({23, 31, 47}) + energy;
}

inline double signature_of(G4Track const& track) {
  return signature_of(track.GetPosition(), track.GetMomentumDirection(), track.GetKineticEnergy());
}

/// Where the steps of one of Geant4's tracks wait in a record.
struct Cue {
  RecordPool::Hold record{};  ///< Empty if there are none.
  /// With a `place`, the `next` of the track's birth. Without, the birth's own row.
  std::uint32_t row = 0;
  int share = 0;
  G4Track const* track = nullptr;
  double signature = 0;
  Place const* place = nullptr;  ///< Known only for a secondary of the engine's.

  [[nodiscard]] bool is_for(G4Track const& other) const {
    return record && track == &other && signature == signature_of(other);
  }

  /// Not null if its steps are still to be recorded.
  [[nodiscard]] FullTrack const* put_off() const {
    return record ? (*record).put_off_at(row) : nullptr;
  }
};

/// A cue for each track on Geant4's urgent stack. So the program's stacking action, and the order
/// of tracks, are as without the engine. One that goes to another stack loses its cue, and is
/// transported anew when it comes back: nothing has seen the steps that are dropped.
class Cues {
 public:
  Cues(Run const& run, G4TrackStack const& stack, RecordPool& records, Ledger& ledger)
      : run_(run),
        stack_(stack),
        records_(records),
        ledger_(ledger),
        desks_(run.plan.shares.size()) {}

  /// For the track that was just taken off the stack.
  Cue claim() {
    Cue cue;
    if (stack_.size() < cues_.size()) {
      cue = std::move(cues_[stack_.size()]);
      cues_.resize(stack_.size());
    }
    return cue;
  }

  /// Whether the track on top of the stack has one.
  [[nodiscard]] bool has_next() const {
    return !stack_.empty() && stack_.size() <= cues_.size() &&
           cues_[stack_.size() - 1].is_for(*stack_.back().GetTrack());
  }

  /// Files the cues of those secondaries that went onto the stack, from its place `first` on.
  void file(std::size_t first, std::vector<Cue>& secondaries);

  /// Has the engine transport a track from where it is. Those next on the stack go with it, which
  /// changes nothing but the speed.
  Cue ask(G4Track const& track, int share);

  /// Has the engine transport a track that it has put off, and likewise some on the stack.
  void take_up(Cue& cue);

  /// Whether the engine could take a track, if it had its volume.
  [[nodiscard]] bool suits(G4Track const& track) const {
    double const energy = track.GetKineticEnergy();
    return energy > tracking_cut && energy <= run_.plan.highest_energy &&
           (track.GetParentID() != 0 || track.GetPolarization().mag2() == 0);
  }

  void end_event() {
    cues_.clear();
    records_.thin_out();
    event_serial_.reset();
  }

 private:
  /// The rows of so much take under a megabyte.
  [[nodiscard]] double part_energy() const { return run_.plan.highest_energy / 100; }

  void add_to_batch(G4Track const& track);
  /// Makes the batch: a track, and those next on the stack that have no cue.
  void gather(G4Track const& first, int share, double most_energy, std::size_t reach);

  Run const& run_;
  G4TrackStack const& stack_;
  RecordPool& records_;
  Ledger& ledger_;
  std::vector<std::unique_ptr<StepDesk>> desks_;  ///< By share.
  std::vector<Cue> cues_;                         ///< By place on the stack.
  std::optional<std::uint64_t> event_serial_;
  std::vector<Primary> batch_;
  std::vector<std::size_t> batch_places_;  ///< Of all but its first.
  double batch_energy_ = 0;
  std::vector<FullTrack> part_;
  std::vector<Cue*> part_cues_;
};

}  // namespace shower::g4
