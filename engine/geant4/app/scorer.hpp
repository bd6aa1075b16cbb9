#pragma once

#include <G4Step.hh>
#include <G4Track.hh>

#include "backend/cpu/host_dose.hpp"
#include "backend/cpu/host_tallies.hpp"
#include "geant4/app/construction.hpp"
#include "geant4/app/feed.hpp"

namespace shower::g4 {

/// What all threads add to.
struct SharedTallies {
  Totals totals;
  DoseView dose{};
};

/// One thread's tallies of Geant4's tracks. They are the engine's, and cost what those do: one
/// integer addition for a step with a deposit, and a few for each track.
class Scorer {
 public:
  Scorer(Construction const& construction, SharedTallies& shared, std::size_t cell_count)
      : construction_(construction),
        shared_(shared),
        tallies_(cell_count),
        dose_(shared.dose.cells) {}

  void begin_event(Shot const& shot);

  /// Call it as each track starts. Geant4 finishes one primary's shower before it starts the next.
  std::size_t group_of(G4Track const& track) {
    if (track.GetParentID() == 0) group_ = shot_->starts[track.GetTrackID() - 1].group;
    return group_;
  }

  [[nodiscard]] double weight() const { return weight_.value_or(1); }

  void add_step(G4Step const& step) {
    double const energy = step.GetTotalEnergyDeposit();
    if (energy <= 0) return;
    std::uint64_t const quanta = track_to_quanta(energy);
    add(group_, first_volume_cell + construction_.tally_of(*step.GetPreStepPoint()), quanta);
    if (shared_.dose.cells == nullptr) return;
    dose_.add(dose_cell(step), weight_ ? weighted(quanta, *weight_) : quanta);
  }

  void end_track(G4Track const& track, G4TrackVector const& secondaries);
  void drain();

 private:
  void add(std::size_t group, std::uint32_t cell, std::uint64_t amount) {
    tallies_.add(group, cell, weight_ ? weighted(cell, amount, *weight_) : amount);
  }

  [[nodiscard]] std::uint32_t dose_cell(G4Step const& step) const;
  void add_escape(std::size_t group, G4ParticleDefinition const& particle, double energy);
  void add_secondary(G4Track const& secondary, bool of_engine_particle);

  Construction const& construction_;
  SharedTallies& shared_;
  HostTallies tallies_;
  HostDose dose_;
  Shot const* shot_ = nullptr;
  std::size_t group_ = 0;
  std::optional<double> weight_;  ///< The shot's, relative.
  double undrained_energy_ = 0;
};

}  // namespace shower::g4
