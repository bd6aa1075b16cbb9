#pragma once

#include <G4Step.hh>
#include <cmath>

#include "geant4/offload/plan/host_processes.hpp"

namespace shower::g4 {

/// Photo- and electro-nuclear reactions. They compete with the engine's processes and are
/// independent of them, so they are drawn afterwards, along the engine's steps, and with Geant4's
/// own cross sections. What the engine made of the track beyond one is dropped.
class NuclearReactions {
 public:
  explicit NuclearReactions(HostProcesses const& host) : host_(host) {}

  static constexpr double none = -1;

  /// The share of a step after which the track reacts, or `none`.
  double along(Particle particle, G4MaterialCutsCouple const& matter, double energy,
               double length) {
    if (energy < lowest_energy || host_.of(particle).nuclear == nullptr) return none;
    double const paths = length * bound(particle, matter, energy);
    if (paths >= paths_left_) return draw(particle, matter, energy, paths);
    paths_left_ -= paths;
    return none;
  }

  /// Lets Geant4 perform one at the end of the step, as its stepping manager would.
  void perform(Particle particle, G4Step& step) const;

  /// So that an event's random numbers are its own.
  void end_event() { paths_left_ = 0; }

 private:
  /// Below the threshold of beryllium, which has the lowest.
  static constexpr double lowest_energy = 1 * CLHEP::MeV;
  static constexpr int octaves = 17;

  /// On the cross section, within the octave of this energy.
  double bound(Particle particle, G4MaterialCutsCouple const& matter, double energy) {
    std::size_t const octave = (std::bit_cast<std::uint64_t>(energy / lowest_energy) >> 52) - 1023;
    std::size_t const index = (static_cast<std::size_t>(matter.GetIndex()) * particle_count +
                               static_cast<int>(particle)) *
                                  octaves +
                              octave;
    if (index >= bounds_.size() || bounds_[index] < 0)
      tabulate(index, particle, matter, static_cast<int>(octave));
    return bounds_[index];
  }

  void tabulate(std::size_t index, Particle particle, G4MaterialCutsCouple const& matter,
                int octave);
  double draw(Particle particle, G4MaterialCutsCouple const& matter, double energy, double paths);
  [[nodiscard]] double cross_section(Particle particle, G4MaterialCutsCouple const& matter,
                                     double energy) const;

  HostProcesses const& host_;
  std::vector<float> bounds_;  ///< Negative until they are needed.
  double paths_left_ = 0;      ///< To the next candidate, of whichever track. 0 until it is drawn.
};

}  // namespace shower::g4
