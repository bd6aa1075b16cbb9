#include "geant4/offload/replay/nuclear.hpp"

#include <G4HadronicProcess.hh>

#include "geant4/offload/convert.hpp"
#include "geant4/offload/internals.hpp"

namespace shower::g4 {

double NuclearReactions::cross_section(Particle particle, G4MaterialCutsCouple const& matter,
                                       double energy) const {
  if (particle == Particle::photon && host_.general != nullptr) {
    return nuclear_cross_section(*host_.general, matter.GetIndex(), energy);
  }
  G4HadronicProcess& process = *host_.of(particle).nuclear;
  G4DynamicParticle const probe(engine_particles()[static_cast<int>(particle)], {0, 0, 1}, energy);
  return process.CrossSectionFactor() *
         process.GetCrossSectionDataStore()->ComputeCrossSection(&probe, matter.GetMaterial());
}

void NuclearReactions::tabulate(std::size_t index, Particle particle,
                                G4MaterialCutsCouple const& matter, int octave) {
  constexpr int samples = 32;
  constexpr double margin = 1.5;  // For a resonance between two of them.
  bounds_.resize(std::max(bounds_.size(), index + 1), -1);
  double most = 0;
  for (int i = 0; i <= samples; ++i) {
    double const energy = std::ldexp(lowest_energy * (samples + i) / samples, octave);
    most = std::max(most, cross_section(particle, matter, energy));
  }
  bounds_[index] = static_cast<float>(margin * most);
}

double NuclearReactions::draw(Particle particle, G4MaterialCutsCouple const& matter, double energy,
                              double paths) {
  auto const next_candidate = [] { return -std::log(G4UniformRand()); };
  double gone = paths_left_ > 0 ? paths_left_ : next_candidate();
  for (; gone <= paths; gone += next_candidate()) {
    if (G4UniformRand() * bound(particle, matter, energy) >=
        cross_section(particle, matter, energy))
      continue;
    paths_left_ = 0;
    return gone / paths;
  }
  paths_left_ = gone - paths;
  return none;
}

void NuclearReactions::perform(Particle particle, G4Step& step) const {
  G4HadronicProcess& process = *host_.of(particle).nuclear;
  G4Track& track = *step.GetTrack();
  G4ForceCondition condition = NotForced;
  process.StartTracking(&track);
  process.PostStepGetPhysicalInteractionLength(track, 0, &condition);
  // It picks its nucleus by the cross sections that it has computed last.
  process.GetCrossSectionDataStore()->ComputeCrossSection(track.GetDynamicParticle(),
                                                          track.GetMaterial());
  G4VParticleChange& change = *process.PostStepDoIt(track, step);
  change.UpdateStepForPostStep(&step);
  step.UpdateTrack();
  for (int i = 0; i < change.GetNumberOfSecondaries(); ++i) {
    G4Track* const secondary = step.GetfSecondary()->emplace_back(change.GetSecondary(i));
    secondary->SetParentID(track.GetTrackID());
    secondary->SetCreatorProcess(&process);
  }
  track.SetTrackStatus(change.GetTrackStatus());
  change.Clear();
  process.EndTracking();
}

}  // namespace shower::g4
