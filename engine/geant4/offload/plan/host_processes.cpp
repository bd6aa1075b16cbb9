#include "geant4/offload/plan/host_processes.hpp"

#include <fmt/format.h>

#include <G4BiasingProcessInterface.hh>
#include <G4ComptonScattering.hh>
#include <G4CoulombScattering.hh>
#include <G4CoupledTransportation.hh>
#include <G4EmProcessSubType.hh>
#include <G4FastSimulationManagerProcess.hh>
#include <G4GammaConversion.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4HadronicProcess.hh>
#include <G4ParallelWorldProcess.hh>
#include <G4PhotoElectricEffect.hh>
#include <G4ProcessManager.hh>
#include <G4RayleighScattering.hh>
#include <G4ScoreSplittingProcess.hh>
#include <G4StepLimiter.hh>
#include <G4Transportation.hh>
#include <G4UserSpecialCuts.hh>
#include <G4eBremsstrahlung.hh>
#include <G4eIonisation.hh>
#include <G4eMultipleScattering.hh>
#include <G4ePairProduction.hh>
#include <G4eplusAnnihilation.hh>

#include "geant4/offload/convert.hpp"
#include "geant4/offload/internals.hpp"

namespace shower::g4 {
namespace {

/// A program's own subclass may do anything, so it is not its base.
template<class... Classes>
bool is_exactly(G4VProcess const& process) {
  return ((typeid(process) == typeid(Classes)) || ...);
}

std::optional<Action> interaction_of(G4VProcess const& process) {
  if (is_exactly<G4eIonisation>(process)) return action_of<Ionisation>();
  if (is_exactly<G4eBremsstrahlung>(process)) return action_of<Bremsstrahlung>();
  if (is_exactly<G4eplusAnnihilation>(process)) return action_of<Annihilation>();
  if (is_exactly<G4PhotoElectricEffect>(process)) return action_of<Photoelectric>();
  if (is_exactly<G4ComptonScattering>(process)) return action_of<Compton>();
  if (is_exactly<G4GammaConversion>(process)) return action_of<PairProduction>();
  if (is_exactly<G4RayleighScattering>(process)) return action_of<Rayleigh>();
  return std::nullopt;
}

}  // namespace

HostProcesses::HostProcesses(std::vector<std::string> const& ignored) {
  for (int index = 0; index < particle_count; ++index) {
    auto const particle = static_cast<Particle>(index);
    G4ParticleDefinition const& definition = *engine_particles()[index];
    G4ProcessManager const& manager = *definition.GetProcessManager();
    for (int i = 0; i < manager.GetProcessListLength(); ++i) {
      G4VProcess& named = *(*manager.GetProcessList())[i];
      if (!manager.GetProcessActivation(i) ||
          std::ranges::count(ignored, named.GetProcessName()) > 0)
        continue;
      auto const* const wrapper = dynamic_cast<G4BiasingProcessInterface*>(&named);
      has_biasing |= wrapper != nullptr;
      G4VProcess* const process = wrapper != nullptr ? wrapper->GetWrappedProcess() : &named;
      if (process != nullptr) add(particle, named, *process);
    }
    OfParticle& own = particles[index];
    if (own.named[0] == nullptr) own.named[0] = own.named[ActionTable::index_of<Ionisation>];
    for (int action = 0; action < action_count; ++action) {
      ActionRow const& row = action_rows[action];
      bool const is_needed =
          !row.is_move() && row.option.empty() && (row.takes & only(particle)) != 0;
      if (!is_needed || own.named[action] != nullptr || !obstacle.empty()) continue;
      obstacle = fmt::format("{} lacks the process {}", std::string(definition.GetParticleName()),
                             row.geant4_name);
    }
    if (definition.GetTrackingManager() != nullptr)
      obstacle = "it has a tracking manager of its own";
  }
}

void HostProcesses::add(Particle particle, G4VProcess& named, G4VProcess& process) {
  OfParticle& own = particles[static_cast<int>(particle)];
  auto* const nuclear = dynamic_cast<G4HadronicProcess*>(&process);
  if (auto const action = interaction_of(process)) {
    own.named[static_cast<int>(*action)] = &named;
    own.unwrapped[static_cast<int>(*action)] = &process;
  } else if (is_exactly<G4Transportation, G4CoupledTransportation>(process)) {
    own.named[static_cast<int>(Action::charged_boundary)] = &named;
  } else if (is_exactly<G4eMultipleScattering>(process)) {
    own.named[static_cast<int>(Action::charged_interior)] = &named;
    own.scattering = static_cast<G4eMultipleScattering*>(&process);
  } else if (is_exactly<G4GammaGeneralProcess>(process)) {
    add_general(process);
  } else if (nuclear != nullptr && own.nuclear == nullptr) {
    own.nuclear = nuclear;
  } else if (is_exactly<G4ePairProduction>(process) ||
             is_exactly<G4ScoreSplittingProcess>(process)) {
    // The one takes under a thousandth of what bremsstrahlung does. The other splits the steps that
    // skip voxels, and the engine's skip none.
  } else if (is_exactly<G4CoulombScattering>(process)) {
    own.single_scattering = &process;
  } else if (!add_local(process) && obstacle.empty()) {
    std::string const& name = process.GetProcessName();
    obstacle = fmt::format("it has the process {}", name);
    if (process.GetProcessType() != fTransportation) {
      obstacle += fmt::format("; if that may be left out, use /showerbench/ignoreProcess {}", name);
    }
  }
}

void HostProcesses::add_general(G4VProcess& process) {
  auto& whole = static_cast<G4GammaGeneralProcess&>(process);
  for (ActionRow const& row : action_rows) {
    G4VProcess* const part = whole.GetEmProcess(std::string(row.geant4_name));
    if (part != nullptr) add(Particle::photon, *part, *part);
  }
  if (G4VProcess* const nuclear = whole.GetGammaNuclear()) {
    add(Particle::photon, *nuclear, *nuclear);
    general = &whole;
  }
  if (makes_muon_pairs(whole)) obstacle = "its photons make muon pairs";
}

bool HostProcesses::add_local(G4VProcess& process) {
  int const kind = process.GetProcessType() == fElectromagnetic ? process.GetProcessSubType() : 0;
  if (kind == fCerenkov || kind == fScintillation) return makes_light = true;
  if (is_exactly<G4StepLimiter, G4UserSpecialCuts>(process)) return obeys_limits = true;
  G4VPhysicalVolume const* world = nullptr;
  if (auto const* const fast = dynamic_cast<G4FastSimulationManagerProcess*>(&process)) {
    has_fast_simulation = true;
    world = fast->GetWorldVolume();
  } else if (auto const* const parallel = dynamic_cast<G4ParallelWorldProcess*>(&process)) {
    world = world_of(*parallel);
  }
  if (world != nullptr && std::ranges::count(parallel_worlds, world) == 0)
    parallel_worlds.push_back(world);
  return world != nullptr;
}

}  // namespace shower::g4
