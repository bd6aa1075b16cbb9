#include "geant4/offload/internals.hpp"

#include <G4EmBiasingManager.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4LossTableBuilder.hh>
#include <G4LossTableManager.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMscModel.hh>

namespace shower::g4 {
namespace internals {

/// An explicit instantiation may name a private member ([temp.spec.general]).
template<class Tag, auto Member>
struct Opening {
  friend auto member(Tag /*tag*/) { return Member; }
};

#define SHOWER_OPEN(Tag, name) \
  struct Tag {                 \
    friend auto member(Tag);   \
  };                           \
  template struct Opening<Tag, &name>  // NOLINT(bugprone-macro-parentheses)

SHOWER_OPEN(Urgent, G4StackManager::urgentStack);
SHOWER_OPEN(IsTracking, G4EventManager::tracking);
SHOWER_OPEN(Trajectories, G4EventManager::trajectoryContainer);
SHOWER_OPEN(Tracked, G4TrackingManager::fpTrack);
SHOWER_OPEN(IsAborted, G4TrackingManager::EventIsAborted);
SHOWER_OPEN(Stepped, G4SteppingManager::fTrack);
SHOWER_OPEN(Status, G4SteppingManager::fStepStatus);
SHOWER_OPEN(CurrentVolume, G4SteppingManager::fCurrentVolume);
SHOWER_OPEN(AtRest, G4SteppingManager::fN2ndariesAtRestDoIt);
SHOWER_OPEN(AlongStep, G4SteppingManager::fN2ndariesAlongStepDoIt);
SHOWER_OPEN(AfterStep, G4SteppingManager::fN2ndariesPostStepDoIt);
SHOWER_OPEN(StepLimit, G4VMscModel::steppingAlgorithm);
SHOWER_OPEN(RangeFactor, G4VMscModel::facrange);
SHOWER_OPEN(RangeShare, G4VEnergyLossProcess::dRoverRange);
SHOWER_OPEN(FinalRange, G4VEnergyLossProcess::finalRange);
SHOWER_OPEN(LossBiasing, G4VEnergyLossProcess::biasManager);
SHOWER_OPEN(DiscreteBiasing, G4VEmProcess::biasManager);
SHOWER_OPEN(MuonPairs, G4GammaGeneralProcess::theConversionMM);
SHOWER_OPEN(Tables, G4GammaGeneralProcess::theHandler);
SHOWER_OPEN(GhostWorld, G4ParallelWorldProcess::fGhostWorld);

template<class Tag>
auto& get(auto& object) {
  return object.*member(Tag{});
}

}  // namespace internals

ManagerState ManagerState::of(G4EventManager& events) {
  using namespace internals;
  G4TrackingManager& tracking = *events.GetTrackingManager();
  G4SteppingManager& stepping = *tracking.GetSteppingManager();
  return {*get<Urgent>(*events.GetStackManager()),
          get<IsTracking>(events),
          get<Trajectories>(events),
          get<Tracked>(tracking),
          get<IsAborted>(tracking),
          get<Stepped>(stepping),
          get<Status>(stepping),
          get<CurrentVolume>(stepping),
          get<AtRest>(stepping),
          get<AlongStep>(stepping),
          get<AfterStep>(stepping)};
}

ScatteringSettings settings_of(G4VMscModel const& model) {
  using namespace internals;
  return {get<StepLimit>(model), get<RangeFactor>(model)};
}

std::pair<double, double> step_function_of(G4VProcess const& ionisation) {
  using namespace internals;
  auto const& process = dynamic_cast<G4VEnergyLossProcess const&>(ionisation);
  return {get<RangeShare>(process), get<FinalRange>(process)};
}

bool is_biased(G4VProcess const& process, int couple) {
  auto const by = [&](double factor, G4EmBiasingManager* manager) {
    return factor != 1 || (manager != nullptr && (manager->SecondaryBiasingRegion(couple) ||
                                                  manager->ForcedInteractionRegion(couple)));
  };
  if (auto const* const loss = dynamic_cast<G4VEnergyLossProcess const*>(&process)) {
    return by(loss->CrossSectionBiasingFactor(), internals::get<internals::LossBiasing>(*loss));
  }
  auto const& discrete = dynamic_cast<G4VEmProcess const&>(process);
  return by(discrete.CrossSectionBiasingFactor(),
            internals::get<internals::DiscreteBiasing>(discrete));
}

double nuclear_cross_section(G4GammaGeneralProcess const& process, int couple, double energy) {
  if (energy < 2 * CLHEP::electron_mass_c2) return 0;
  double factor = 1;
  if (process.UseBaseMaterial()) {
    G4LossTableBuilder const& builder = *G4LossTableManager::Instance()->GetTableBuilder();
    factor = (*builder.GetDensityFactors())[couple];
    couple = (*builder.GetCoupleIndexes())[couple];
  }
  auto const table = [&](int index) {
    return (*member(internals::Tables{}))->GetVector(index, couple)->Value(energy);
  };
  // The total, and the share of the electromagnetic processes or, in the last range, of the rest.
  return factor *
         std::max(energy < 100 * CLHEP::MeV ? table(6) * (1 - table(9)) : table(10) * table(13),
                  0.0);
}

bool makes_muon_pairs(G4GammaGeneralProcess const& process) {
  return internals::get<internals::MuonPairs>(process) != nullptr;
}

G4VPhysicalVolume const* world_of(G4ParallelWorldProcess const& process) {
  return internals::get<internals::GhostWorld>(process);
}

}  // namespace shower::g4
