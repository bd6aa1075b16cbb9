#include "geant4/offload/plan/physics_match.hpp"

#include <G4EmParameters.hh>
#include <G4LossTableManager.hh>
#include <G4ProductionCutsTable.hh>
#include <G4VAtomDeexcitation.hh>
#include <G4VEmProcess.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMultipleScattering.hh>

#include "core/error.hpp"
#include "geant4/offload/internals.hpp"

namespace shower::g4 {
namespace {

constexpr std::array probe_energies = {3 * CLHEP::keV, 300 * CLHEP::keV, 10 * CLHEP::MeV,
                                       300 * CLHEP::MeV};

/// Geant4's names of the models that a list stands for: those of its standard physics, and of its
/// option 4.
struct KnownModel {
  std::string_view name;
  bool basic;
  bool precise;
};

constexpr auto known_models = std::to_array<KnownModel>({{"UrbanMsc", true, false},
                                                         {"GoudsmitSaunderson", false, true},
                                                         {"MollerBhabha", true, true},
                                                         {"PenIoni", false, true},
                                                         {"eBremSB", true, true},
                                                         {"eplus2gg", true, true},
                                                         {"eplusTo2or3gamma", false, true},
                                                         {"LivermorePhElectric", true, true},
                                                         {"Klein-Nishina", true, false},
                                                         {"KleinNishina", false, true},
                                                         {"LowEPComptonModel", false, true},
                                                         {"BetheHeitler", true, true},
                                                         {"BetheHeitlerLPM", true, true},
                                                         {"BetheHeitler5D", true, true},
                                                         {"LivermoreRayleigh", true, true}});

void require(bool holds, std::string_view otherwise) {
  if (!holds) throw InputError("{}", otherwise);
}

void require_model(G4VEmModel const& model, PhysicsList list) {
  auto const* const known =
      std::ranges::find(known_models, std::string_view(model.GetName()), &KnownModel::name);
  if (known != known_models.end() && (list == PhysicsList::basic ? known->basic : known->precise))
    return;
  throw InputError("the model {}, which the list {} lacks", std::string(model.GetName()),
                   physics_list_names[static_cast<int>(list)]);
}

G4VEmModel const& model_in(G4VProcess const& process, double energy, std::size_t couple) {
  if (auto const* const loss = dynamic_cast<G4VEnergyLossProcess const*>(&process)) {
    return *loss->SelectModelForMaterial(energy, couple);
  }
  return *dynamic_cast<G4VEmProcess const&>(process).SelectModelForMaterial(energy, couple);
}

void check_scattering(G4VMultipleScattering& scattering, int couple, PhysicsList list) {
  for (double const energy : probe_energies) {
    auto const& model = static_cast<G4VMscModel const&>(*scattering.SelectModel(energy, couple));
    if (energy > 100 * CLHEP::MeV && model.GetName() == "WentzelVIUni") continue;
    require_model(model, list);
    auto const [limit, range_factor] = settings_of(model);
    bool const is_usual = list == PhysicsList::basic
                              ? limit == fUseSafety && range_factor == 0.04
                              : limit == fUseSafetyPlus && range_factor <= 0.08;
    require(is_usual, "other limits on the steps of multiple scattering");
  }
}

void check_parameters(G4EmParameters const& em, int couple) {
  require(!em.ApplyCuts(), "cuts on all secondaries");
  require(em.LateralDisplacement(), "no lateral displacement");
  require(em.LPM(), "no LPM effect");
  require(!em.EnablePolarisation() && !em.QuantumEntanglement(), "polarisation");
  require(em.LowestElectronEnergy() <= 1 * CLHEP::keV, "electrons that end above 1 keV");
  require(em.BremsstrahlungTh() >= em.MaxKinEnergy(), "a threshold on bremsstrahlung");
  G4ProductionCutsTable const& cuts = *G4ProductionCutsTable::GetProductionCutsTable();
  constexpr double usual = 990 * CLHEP::eV;
  for (auto const kind : {idxG4GammaCut, idxG4ElectronCut}) {
    double const cut = (*cuts.GetEnergyCutsVector(kind))[couple];
    require(cut > 0.99 * usual && (cut < 1.02 * usual || cut > cuts.GetLowEdgeEnergy()),
            "a lowest production threshold other than 990 eV");
  }
}

RelaxationRule relaxation_in(G4EmParameters const& em, int couple) {
  G4VAtomDeexcitation* const atoms = G4LossTableManager::Instance()->AtomDeexcitation();
  if (atoms == nullptr || !atoms->IsFluoActive() || !atoms->CheckDeexcitationActiveRegion(couple)) {
    return {false, false, false};
  }
  require(!atoms->IsPIXEActive(), "X-rays from ionisation (PIXE)");
  return {true, atoms->IsAugerActive() && atoms->CheckAugerActiveRegion(couple),
          em.DeexcitationIgnoreCut()};
}

}  // namespace

std::string PhysicsMatch::describe() const {
  std::string text =
      fmt::format("the list {}", physics_list_names[static_cast<int>(processes.list)]);
  if (processes.has<Rayleigh>()) text += ", Rayleigh scattering";
  if (processes.list == PhysicsList::precise && processes.relaxation.photons) {
    text +=
        processes.relaxation.electrons ? ", fluorescence and Auger electrons" : ", fluorescence";
    if (!processes.relaxation.below_cuts) text += " above the cuts";
  }
  if (!msc) text += ", no multiple scattering";
  if (!fluctuations) text += ", no fluctuations";
  return text;
}

PhysicsMatch match_physics(HostProcesses const& host, G4MaterialCutsCouple const& couple) {
  int const index = couple.GetIndex();
  G4EmParameters const& em = *G4EmParameters::Instance();
  PhysicsMatch match;
  G4VProcess const& compton = *host.of(Particle::photon).unwrapped[ActionTable::index_of<Compton>];
  bool const is_basic =
      model_in(compton, probe_energies[1], index).GetName() != "LowEPComptonModel";
  PhysicsList const list = match.processes.list =
      is_basic ? PhysicsList::basic : PhysicsList::precise;
  match.msc = host.of(Particle::electron).scattering != nullptr;
  require(match.msc == (host.of(Particle::positron).scattering != nullptr),
          "multiple scattering of only one charge");
  for (HostProcesses::OfParticle const& own : host.particles) {
    if (own.scattering != nullptr) check_scattering(*own.scattering, index, list);
    if (own.single_scattering != nullptr) {
      // Above 100 MeV it has the wide angles, which are a part of the engine's multiple scattering.
      G4VEmModel const& model = model_in(*own.single_scattering, probe_energies[2], index);
      require(match.msc && (!model.IsActive(probe_energies[2]) || model.GetName() == "DummyModel"),
              "single scattering");
    }
    for (int action = 0; action < action_count; ++action) {
      G4VProcess const* const process = own.unwrapped[action];
      if (process == nullptr) continue;
      match.processes.on[action] = true;
      require(!is_biased(*process, index), "biasing");
      for (double const energy : probe_energies)
        require_model(model_in(*process, energy, index), list);
      if (action == ActionTable::index_of<Ionisation>) {
        auto const [share, final] = step_function_of(*process);
        require(is_basic ? share == 0.2 && final == 1 * CLHEP::mm : share <= 0.2,
                "another step function");
      }
    }
  }
  check_parameters(em, index);
  match.fluctuations = em.LossFluctuation() && em.FluctuationType() != fDummyFluctuation;
  RelaxationRule const relaxation = relaxation_in(em, index);
  require(!is_basic || !relaxation.photons, "fluorescence, which the list basic lacks");
  if (!is_basic) match.processes.relaxation = relaxation;
  return match;
}

bool has_positronium() {
  return [](auto const& em) {
    // Geant4 has the choice since 11.3, and the plain model comes first.
    if constexpr (requires { em.PositronAtRestModelType(); }) {
      return static_cast<int>(em.PositronAtRestModelType()) != 0;
    } else {
      return false;
    }
  }(*G4EmParameters::Instance());
}

}  // namespace shower::g4
