#pragma once

#include <G4Step.hh>
#include <G4Track.hh>
#include <atomic>

#include "backend/host_dose.hpp"
#include "backend/host_tallies.hpp"
#include "geant4/app/construction.hpp"
#include "geant4/app/feed.hpp"

namespace shower::g4 {

/// What all threads add to.
struct SharedTallies {
  Totals totals;
  /// By `Particle`: those made by other processes than the engine's, such as decays.
  std::array<std::atomic<std::uint64_t>, 3> other_secondaries{};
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

  void add_step(G4Step const& step) {
    double const energy = step.GetTotalEnergyDeposit();
    if (energy <= 0) return;
    std::uint64_t const quanta = track_to_quanta(energy);
    tallies_.add(group_, first_volume_cell + construction_.tally_of(*step.GetPreStepPoint()),
                 quanta);
    if (shared_.dose.cells != nullptr) dose_.add(dose_cell(step), quanta);
  }

  void end_track(G4Track const& track, G4TrackVector const& secondaries);
  void drain();

 private:
  [[nodiscard]] std::uint32_t dose_cell(G4Step const& step) const;
  void add_escape(std::size_t group, G4ParticleDefinition const& particle, double energy);
  void add_secondary(G4Track const& secondary, bool of_engine_particle);

  Construction const& construction_;
  SharedTallies& shared_;
  HostTallies tallies_;
  HostDose dose_;
  Shot const* shot_ = nullptr;
  std::size_t group_ = 0;
  double undrained_energy_ = 0;
};

}  // namespace shower::g4
