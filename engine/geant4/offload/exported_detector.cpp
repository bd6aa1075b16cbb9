#include "geant4/offload/exported_detector.hpp"

#include <G4GDMLWriteStructure.hh>
#include <G4Material.hh>
#include <G4Navigator.hh>
#include <G4ProductionCuts.hh>
#include <G4Region.hh>
#include <G4TransportationManager.hh>
#include <G4VPVParameterisation.hh>
#include <set>
#include <xercesc/util/PlatformUtils.hpp>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/temporary_folder.hpp"
#include "io/gdml.hpp"

namespace shower::g4 {
namespace {

/// Geant4 allows a replica, a division or a parameterisation no sibling.
G4VPhysicalVolume* repeated_daughter(G4LogicalVolume const& mother) {
  bool const repeats = mother.GetNoDaughters() == 1 && mother.GetDaughter(0)->IsReplicated();
  return repeats ? mother.GetDaughter(0) : nullptr;
}

/// GDML would keep only the places and sizes of the copies.
void check_parameterisation(G4VPhysicalVolume& physical) {
  G4VPVParameterisation* const rule = physical.GetParameterisation();
  if (rule == nullptr) return;
  G4LogicalVolume const& logical = *physical.GetLogicalVolume();
  for (int copy = 0; copy < physical.GetMultiplicity(); ++copy) {
    if (rule->IsNested() || rule->ComputeMaterial(copy, &physical) != logical.GetMaterial() ||
        rule->ComputeSolid(copy, &physical) != logical.GetSolid()) {
      throw InputError("the parameterisation '{}' changes its copies' material or kind of solid",
                       plain_name(physical.GetName()));
    }
  }
}

/// Goes down Geant4's tree and its export together, and adds what GDML does not carry.
class Pairing {
 public:
  explicit Pairing(ExportedDetector& exported) : exported_(exported) {}

  void pair(std::size_t index, G4LogicalVolume& logical) {
    if (!seen_.emplace(index, &logical).second) return;
    model::Volume& volume = exported_.detector.volumes[index];
    // A volume and its reflection may be exported as one.
    if (logical.GetSensitiveDetector() != nullptr) volume.sensitive = true;
    if (exported_.logical[index] == nullptr) {
      exported_.logical[index] = &logical;
      volume.name = plain_name(logical.GetName());
      volume.cuts = cuts_of(logical);
    }
    G4VPhysicalVolume* const repeated = repeated_daughter(logical);
    if (repeated != nullptr) check_parameterisation(*repeated);
    std::size_t const count = repeated ? repeated->GetMultiplicity() : logical.GetNoDaughters();
    if (count != volume.daughters.size()) {
      throw InputError("the volume '{}' has {} daughters, and its GDML has {}", volume.name, count,
                       volume.daughters.size());
    }
    for (std::size_t place = 0; place < count; ++place) {
      pair(volume.daughters[place].volume,
           *daughter_at(logical, place).physical->GetLogicalVolume());
    }
  }

 private:
  static model::RangeCuts cuts_of(G4LogicalVolume const& logical) {
    G4ProductionCuts const& cuts = *logical.GetRegion()->GetProductionCuts();
    return {cuts.GetProductionCut(idxG4GammaCut) / CLHEP::cm,
            cuts.GetProductionCut(idxG4ElectronCut) / CLHEP::cm};
  }

  ExportedDetector& exported_;
  std::set<std::pair<std::size_t, G4LogicalVolume const*>> seen_;
};

/// By way of Geant4's own GDML, so that the engine has one reader of solids and placements.
model::Detector read_export(G4LogicalVolume const& world) {
  TemporaryFolder const folder;
  std::filesystem::path const file = folder.path() / "geant4.gdml";
  xercesc::XMLPlatformUtils::Initialize();
  G4GDMLWriteStructure().Write(file.string(), &world, "gdml.xsd", 0);
  xercesc::XMLPlatformUtils::Terminate();
  return read_gdml(file);
}

}  // namespace

ExportedDetector export_detector() try {
  G4TransportationManager& transportation = *G4TransportationManager::GetTransportationManager();
  if (transportation.GetNoWorlds() > 1) throw InputError("it has a parallel world");
  G4VPhysicalVolume* const world = transportation.GetNavigatorForTracking()->GetWorldVolume();
  ExportedDetector exported{read_export(*world->GetLogicalVolume()), world, {}};
  exported.logical.resize(exported.detector.volumes.size());
  Pairing(exported).pair(exported.logical.size() - 1, *world->GetLogicalVolume());
  return exported;
} catch (InputError const& error) {
  throw InputError("the engine cannot take Geant4's geometry: {}", error.what());
}

Daughter daughter_at(G4LogicalVolume const& mother, std::size_t place) {
  if (auto* const repeated = repeated_daughter(mother)) return {repeated, static_cast<int>(place)};
  G4VPhysicalVolume* const physical = mother.GetDaughter(place);
  return {physical, physical->GetCopyNo()};
}

}  // namespace shower::g4
