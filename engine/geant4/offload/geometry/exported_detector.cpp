#include "geant4/offload/geometry/exported_detector.hpp"

#include <G4Navigator.hh>
#include <G4PhysicalVolumeStore.hh>
#include <G4TransportationManager.hh>

#include "core/error.hpp"
#include "geant4/offload/geometry/ray_check.hpp"
#include "geant4/offload/geometry/shape_list.hpp"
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

G4VPhysicalVolume& tracking_world() {
  return *G4TransportationManager::GetTransportationManager()
              ->GetNavigatorForTracking()
              ->GetWorldVolume();
}

}  // namespace

std::vector<std::uint32_t> places_of(Geometry const& geometry, ExportedDetector const& exported) {
  std::vector<std::uint32_t> places(geometry.copy_numbers().size());
  for (std::size_t volume = 0; volume < exported.logical.size(); ++volume) {
    for (std::uint32_t place = 0; std::uint32_t const index : geometry.daughters(volume))
      places[index] = place++;
  }
  return places;
}

ExportedDetector export_detector() try {
  KeptCopies const kept;
  ExportedDetector exported = read_volume_tree(tracking_world());
  if (!exported.gaps.empty()) throw InputError("{}", exported.gaps.begin()->second.cause);
  check_rays(exported);
  return exported;
} catch (InputError const& error) {
  throw InputError("the engine cannot take Geant4's geometry: {}", error.what());
}

ExportedDetector GeometryReader::read() {
  constexpr std::size_t most_misread = 16;
  KeptCopies const kept;
  ExportedDetector exported = read_volume_tree(tracking_world(), misread_);
  if (fingerprint_of(exported.detector) == fingerprint_) return exported;
  fingerprint_ = 0;
  if (!std::exchange(misread_, {}).empty()) exported = read_volume_tree(tracking_world());
  while (true) {
    try {
      check_rays(exported);
      fingerprint_ = fingerprint_of(exported.detector);
      return exported;
    } catch (Misreading const& error) {
      bool const is_new = misread_.emplace(error.physical, error.what()).second;
      if (!is_new || misread_.size() > most_misread) throw;
    }
    exported = read_volume_tree(tracking_world(), misread_);
  }
}

}  // namespace shower::g4
