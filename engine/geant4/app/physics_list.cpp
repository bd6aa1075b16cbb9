#include "geant4/app/physics_list.hpp"

#include <FTFP_BERT.hh>
#include <G4BuilderType.hh>
#include <G4ComptonScattering.hh>
#include <G4EmBuilder.hh>
#include <G4EmParameters.hh>
#include <G4EmProcessSubType.hh>
#include <G4EmStandardPhysics_option4.hh>
#include <G4GammaConversion.hh>
#include <G4GenericIon.hh>
#include <G4HadronicParameters.hh>
#include <G4LivermorePhotoElectricModel.hh>
#include <G4PairProductionRelModel.hh>
#include <G4PhotoElectricEffect.hh>
#include <G4PhysicsListHelper.hh>
#include <G4ProcessManager.hh>
#include <G4RayleighScattering.hh>
#include <G4TransportationParameters.hh>
#include <G4UrbanMscModel.hh>
#include <G4eBremsstrahlung.hh>
#include <G4eIonisation.hh>
#include <G4eMultipleScattering.hh>
#include <G4eplusAnnihilation.hh>
#include <G4hMultipleScattering.hh>
#include <G4ionIonisation.hh>
#include <algorithm>
#include <limits>
#include <utility>

#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

void set_basic_parameters() {
  G4EmParameters& em = *G4EmParameters::Instance();
  em.SetDefaults();
  em.SetVerbose(0);
  em.SetGeneralProcessActive(false);
  em.SetFluo(false);
  em.SetMinEnergy(100 * CLHEP::eV);
  em.SetMaxEnergy(100 * CLHEP::TeV);
  em.SetNumberOfBinsPerDecade(14);
  em.SetLowestElectronEnergy(1 * CLHEP::keV);
  em.SetLinearLossLimit(0.01);
  em.SetStepFunction(0.2, 1 * CLHEP::mm);
  em.SetFluctuationType(fUniversalFluctuation);
  em.SetMscStepLimitType(fUseSafety);
  em.SetMscRangeFactor(0.04);
}

void set_common_parameters(PhysicsOptions const& options) {
  G4EmParameters::Instance()->SetLossFluctuations(options.fluctuations);
  G4HadronicParameters::Instance()->SetVerboseLevel(0);

  // `LooperWatch` drops the loopers. Below the important energy, Geant4 would also coarsen chords.
  G4TransportationParameters& transport = *G4TransportationParameters::Instance();
  transport.SetWarningAndImportantEnergies(0, 0);
  transport.SetNumberOfTrials(std::numeric_limits<int>::max());
  transport.SetSilenceAllLooperWarnings();
}

class BasicPhysics final : public G4VPhysicsConstructor {
 public:
  BasicPhysics(PhysicsOptions const& options, std::function<void()> offload)
      : G4VPhysicsConstructor("shower", bElectromagnetic),
        options_(options),
        offload_(std::move(offload)) {
    set_basic_parameters();
  }

  void ConstructParticle() override { G4EmBuilder::ConstructMinimalEmSet(); }

  void ConstructProcess() override {
    G4EmBuilder::PrepareEMPhysics();
    offload_ ? offload_() : add_shower_processes();
    if (options_.hadronic) add_heavy_particles();
  }

 private:
  /// Muons, hadrons and ions get the processes of Geant4's standard list.
  static void add_heavy_particles() {
    auto* const scattering = new G4hMultipleScattering("ionmsc");
    G4PhysicsListHelper& helper = *G4PhysicsListHelper::GetPhysicsListHelper();
    helper.RegisterProcess(scattering, G4GenericIon::Definition());
    helper.RegisterProcess(new G4ionIonisation, G4GenericIon::Definition());
    G4EmBuilder::ConstructCharged(scattering, nullptr);
  }

  void add_shower_processes() const {
    G4PhysicsListHelper& helper = *G4PhysicsListHelper::GetPhysicsListHelper();
    auto const add = [&](G4ParticleDefinition* particle, auto* process, auto*... model) {
      (process->SetEmModel(model), ...);
      helper.RegisterProcess(process, particle);
    };
    auto const [electron, positron, photon] = engine_particles();
    add(photon, new G4PhotoElectricEffect, new G4LivermorePhotoElectricModel);
    add(photon, new G4ComptonScattering);
    add(photon, new G4GammaConversion, new G4PairProductionRelModel);
    if (options_.processes.has<Rayleigh>()) add(photon, new G4RayleighScattering);
    for (G4ParticleDefinition* const lepton : {electron, positron}) {
      if (options_.msc) add(lepton, new G4eMultipleScattering, new G4UrbanMscModel);
      add(lepton, new G4eIonisation);
      add(lepton, new G4eBremsstrahlung);
    }
    add(positron, new G4eplusAnnihilation);
  }

  PhysicsOptions options_;
  std::function<void()> offload_;
};

/// Geant4's option 4, less what the input turns off.
class PrecisePhysics final : public G4EmStandardPhysics_option4 {
 public:
  PrecisePhysics(PhysicsOptions const& options, std::function<void()> offload)
      : G4EmStandardPhysics_option4(0), options_(options), offload_(std::move(offload)) {
    G4EmParameters& em = *G4EmParameters::Instance();
    em.SetDeexcitationIgnoreCut(true);  // The engine emits fluorescence whatever the cut.
    // Nothing can be taken out of the one process that joins the photon's four.
    em.SetGeneralProcessActive(options.processes.has<Rayleigh>());
  }

  void ConstructProcess() override {
    G4EmStandardPhysics_option4::ConstructProcess();
    auto const [electron, positron, photon] = engine_particles();
    if (!options_.processes.has<Rayleigh>()) remove(*photon, fRayleigh);
    for (G4ParticleDefinition* const lepton : {electron, positron}) {
      for (int const type : {fMultipleScattering, fCoulombScattering}) {
        if (!options_.msc) remove(*lepton, type);
      }
      if (has_mean_element()) {
        remove(*lepton, fIonisation);
        G4PhysicsListHelper::GetPhysicsListHelper()->RegisterProcess(new G4eIonisation, lepton);
      }
    }
    if (offload_) offload_();
  }

 private:
  /// PENELOPE's ionisation, which option 4 has below 100 keV, refuses a Z that is not whole.
  static bool has_mean_element() {
    return std::ranges::any_of(*G4Element::GetElementTable(), [](G4Element const* element) {
      return element->GetZ() != element->GetZasInt();
    });
  }

  static void remove(G4ParticleDefinition const& particle, int type) {
    G4ProcessManager& manager = *particle.GetProcessManager();
    for (int i = manager.GetProcessListLength() - 1; i >= 0; --i) {
      if ((*manager.GetProcessList())[i]->GetProcessSubType() == type) manager.RemoveProcess(i);
    }
  }

  PhysicsOptions options_;
  std::function<void()> offload_;
};

}  // namespace

G4VModularPhysicsList* make_physics_list(Problem const& problem, std::function<void()> offload) {
  PhysicsOptions const& options = problem.physics;
  G4VModularPhysicsList* const list =
      options.hadronic ? new FTFP_BERT(0) : new G4VModularPhysicsList;
  list->SetVerboseLevel(0);
  // Photo- and electro-nuclear reactions, which the engine lacks.
  list->RemovePhysics(bEmExtra);
  // Where the engine gets every track, the list that is quicker to set up will do.
  if (options.processes.list == PhysicsList::precise && (!offload || options.hadronic)) {
    list->ReplacePhysics(new PrecisePhysics(options, std::move(offload)));
    // Without Auger transitions Geant4 loses the L lines that follow them, up to a quarter of what
    // comes back from lead. At higher energies those carry nothing, and the cascades would only
    // slow it down.
    G4EmParameters::Instance()->SetAuger(!problem.events && problem.beam.energy < 0.5 * units::MeV);
  } else {
    list->ReplacePhysics(new BasicPhysics(options, std::move(offload)));
  }
  set_common_parameters(options);
  return list;
}

}  // namespace shower::g4
