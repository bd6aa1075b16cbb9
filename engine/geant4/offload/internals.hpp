#pragma once

#include <G4EventManager.hh>
#include <G4MscStepLimitType.hh>

class G4EmBiasingManager;
class G4GammaGeneralProcess;
class G4ParallelWorldProcess;
class G4VMscModel;

/// All that the library takes from Geant4's private members. A version that lacks one does not
/// compile.
namespace shower::g4 {

/// What this thread's managers know of the track in flight, and tell the program's actions.
struct ManagerState {
  static ManagerState of(G4EventManager& events);

  G4TrackStack const& urgent;
  bool& is_tracking;
  G4TrajectoryContainer*& trajectories;
  G4Track*& tracked;
  bool& is_aborted;
  G4Track*& stepped;
  G4StepStatus& status;
  G4VPhysicalVolume*& volume;
  int& secondaries_at_rest;
  int& secondaries_along_step;
  int& secondaries_after_step;
};

struct ScatteringSettings {
  G4MscStepLimitType limit;
  double range_factor;
};

ScatteringSettings settings_of(G4VMscModel const& model);

/// The share of the range, and the final range.
std::pair<double, double> step_function_of(G4VProcess const& ionisation);

/// Of an electromagnetic process: whether it is biased in a material-cuts couple.
bool is_biased(G4VProcess const& process, int couple);

/// The photonuclear cross section, as that process has it in its coarse tables.
double nuclear_cross_section(G4GammaGeneralProcess const& process, int couple, double energy);
bool makes_muon_pairs(G4GammaGeneralProcess const& process);
G4VPhysicalVolume const* world_of(G4ParallelWorldProcess const& process);

}  // namespace shower::g4
