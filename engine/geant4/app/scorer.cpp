#include "geant4/app/scorer.hpp"

#include <G4EmProcessSubType.hh>
#include <G4NavigationHistory.hh>
#include <G4VProcess.hh>

#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

std::optional<Action> process_of(G4VProcess const& creator) {
  switch (creator.GetProcessSubType()) {
    case fIonisation:
      return action_of<Ionisation>();
    case fBremsstrahlung:
      return action_of<Bremsstrahlung>();
    case fAnnihilation:
      return action_of<Annihilation>();
    case fPhotoElectricEffect:
      return action_of<Photoelectric>();
    case fComptonScattering:
      return action_of<Compton>();
    case fGammaConversion:
      return action_of<PairProduction>();
    default:
      return std::nullopt;
  }
}

}  // namespace

void Scorer::begin_event(Shot const& shot) {
  if (undrained_energy_ > energy_between_drains) drain();
  shot_ = &shot;
  weight_ = shot.relative_weight;
  for (Shot::Start const& start : shot.starts) undrained_energy_ += start.energy;
  for (Shot::Start const& start : shot.outside) {
    undrained_energy_ += start.energy;
    add_escape(start.group, *start.particle, start.energy);
  }
}

std::uint32_t Scorer::dose_cell(G4Step const& step) const {
  G4StepPoint const& start = *step.GetPreStepPoint();
  G4ThreeVector const spot = spot_of(step);
  DoseView const& mesh = shared_.dose;
  if (mesh.volume == no_index) return mesh.grid.find(from_geant4(spot, CLHEP::cm));
  auto const point = construction_.voxels()->point_in(*start.GetTouchable()->GetHistory(), spot);
  return point ? mesh.grid.find(*point) : no_index;
}

void Scorer::add_escape(std::size_t group, G4ParticleDefinition const& particle, double energy) {
  add(group, escaped_energy_cell, track_to_quanta(energy));
  if (engine_particle(particle) == Particle::positron) {
    add(group, escaped_positrons_cell, 1);
  }
}

void Scorer::add_secondary(G4Track const& secondary, bool of_engine_particle) {
  std::optional<Particle> const particle = engine_particle(*secondary.GetDefinition());
  if (!particle) return;
  auto const process =
      of_engine_particle ? process_of(*secondary.GetCreatorProcess()) : std::nullopt;
  add(group_,
      process ? secondary_cell(*process, *particle)
              : other_secondaries_cell + static_cast<std::uint32_t>(*particle),
      1);
}

void Scorer::end_track(G4Track const& track, G4TrackVector const& secondaries) {
  G4ParticleDefinition const& definition = *track.GetDefinition();
  std::optional<Particle> const particle = engine_particle(definition);
  for (G4Track const* const secondary : secondaries)
    add_secondary(*secondary, particle.has_value());
  if (particle == Particle::photon || definition.GetPDGCharge() != 0) {
    tallies_.count(particle == Particle::photon ? Counter::photon_steps : Counter::charged_steps,
                   track.GetCurrentStepNumber());
  }
  double const energy = track.GetKineticEnergy();
  if (track.GetNextVolume() == nullptr) return add_escape(group_, definition, energy);
  if (energy == 0) return;
  // The engine's particles end at rest or outside, unless the field's transport drops them.
  G4VProcess const* const last = track.GetStep()->GetPostStepPoint()->GetProcessDefinedStep();
  if (!particle && (last == nullptr || last->GetProcessType() != fTransportation)) return;
  std::uint64_t const quanta =
      track_to_quanta(energy + (particle == Particle::positron ? 2 * electron_mass<> : 0));
  add(group_, lost_energy_cell, quanta);
  add(group_, looper_energy_cell, quanta);
  add(group_, loopers_cell, 1);
  tallies_.count(Counter::lost_tracks);
}

void Scorer::drain() {
  dose_.drain();
  tallies_.drain(shared_.totals);
  undrained_energy_ = 0;
}

}  // namespace shower::g4
