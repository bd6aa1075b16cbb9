#include "geant4/offload/exported_detector.hpp"

#include <G4Navigator.hh>
#include <G4PhysicalVolumeStore.hh>
#include <G4TransportationManager.hh>

#include "core/error.hpp"
#include "geant4/offload/geometry/ray_check.hpp"
#include "geant4/offload/geometry/volume_tree.hpp"

namespace shower::g4 {
namespace {

/// A parameterisation's logical volume keeps the solid and the material of the copy that was last
/// entered. This puts back those that the program left it with.
class KeptCopies {
 public:
  KeptCopies() {
    for (G4VPhysicalVolume const* const physical : *G4PhysicalVolumeStore::GetInstance()) {
      if (!physical->IsParameterised()) continue;
      G4LogicalVolume* const logical = physical->GetLogicalVolume();
      kept_.push_back({logical, logical->GetSolid(), logical->GetMaterial()});
    }
  }
  KeptCopies(KeptCopies const&) = delete;
  KeptCopies& operator=(KeptCopies const&) = delete;
  ~KeptCopies() {
    for (auto const& [logical, solid, material] : kept_) {
      logical->SetSolid(solid);
      logical->UpdateMaterial(material);
    }
  }

 private:
  struct Kept {
    G4LogicalVolume* logical;
    G4VSolid* solid;
    G4Material* material;
  };

  std::vector<Kept> kept_;
};

}  // namespace

ExportedDetector export_detector() try {
  G4TransportationManager& transportation = *G4TransportationManager::GetTransportationManager();
  if (transportation.GetNoWorlds() > 1)
    throw InputError("it has a parallel world, such as a mesh of /score/");
  KeptCopies const kept;
  ExportedDetector exported =
      read_volume_tree(*transportation.GetNavigatorForTracking()->GetWorldVolume());
  check_rays(exported);
  return exported;
} catch (InputError const& error) {
  throw InputError("the engine cannot take Geant4's geometry: {}", error.what());
}

}  // namespace shower::g4
