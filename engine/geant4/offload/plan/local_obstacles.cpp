#include "geant4/offload/plan/local_obstacles.hpp"

#include <G4Material.hh>
#include <G4MaterialPropertiesTable.hh>
#include <G4Region.hh>
#include <G4VBiasingOperator.hh>
#include <G4VSolid.hh>

#include "geant4/offload/geometry/transforms.hpp"
#include "geant4/offload/plan/volume_points.hpp"

namespace shower::g4 {
namespace {

Bounds box_of(G4VSolid const& solid) {
  G4ThreeVector low;
  G4ThreeVector high;
  solid.BoundingLimits(low, high);
  return {from_geant4(low, CLHEP::cm), from_geant4(high, CLHEP::cm)};
}

/// Where anything may happen in the parallel worlds.
std::vector<Bounds> parallel_boxes(ExportedDetector const& exported, HostProcesses const& host) {
  std::vector<Bounds> boxes;
  for (G4VPhysicalVolume const* const world : host.parallel_worlds) {
    if (world == exported.world) continue;
    G4LogicalVolume const& top = *world->GetLogicalVolume();
    bool is_active = top.GetSensitiveDetector() != nullptr || top.GetMaterial() != nullptr ||
                     G4VBiasingOperator::GetBiasingOperator(&top) != nullptr;
    for (std::size_t i = 0; i < top.GetNoDaughters(); ++i) {
      G4VPhysicalVolume const& daughter = *top.GetDaughter(i);
      is_active |= daughter.IsReplicated();
      boxes.push_back(box_of(*daughter.GetLogicalVolume()->GetSolid())
                          .transformed(transform_of(G4AffineTransform(daughter.GetRotation(),
                                                                      daughter.GetTranslation()))));
    }
    if (is_active) boxes.push_back(box_of(*top.GetSolid()));
  }
  return boxes;
}

std::string obstacle_in(G4LogicalVolume const& logical, G4Material const& material,
                        HostProcesses const& host, std::vector<std::string> const& regions) {
  G4Region const& region = *logical.GetRegion();
  if (!regions.empty() && std::ranges::count(regions, region.GetName()) == 0)
    return "not in /showerbench/regions";
  if (host.makes_light && material.GetMaterialPropertiesTable() != nullptr)
    return "optical processes";
  if (host.obeys_limits && logical.GetUserLimits() != nullptr) return "user limits";
  if (host.has_fast_simulation && region.GetFastSimulationManager() != nullptr)
    return "fast simulation";
  if (host.has_biasing && G4VBiasingOperator::GetBiasingOperator(&logical) != nullptr)
    return "biasing";
  if (logical.IsExtended()) return "a crystal";
  return {};
}

}  // namespace

std::vector<std::string> local_obstacles(ExportedDetector const& exported,
                                         HostProcesses const& host,
                                         std::vector<std::string> const& regions) {
  model::Detector const& detector = exported.detector;
  std::vector<bool> parallel(detector.volumes.size());
  if (std::vector<Bounds> const boxes = parallel_boxes(exported, host); !boxes.empty()) {
    parallel = volumes_near(detector, Geometry(detector), boxes);
  }
  std::vector<std::string> obstacles;
  for (std::size_t volume = 0; volume < parallel.size(); ++volume) {
    G4Material const& material = *exported.materials[detector.volumes[volume].material];
    obstacles.push_back(parallel[volume]
                            ? "a parallel world, such as a scoring mesh"
                            : obstacle_in(*exported.logical[volume], material, host, regions));
  }
  for (auto const& [volume, gap] : exported.gaps) obstacles[volume] = "in them, " + gap.cause;
  return obstacles;
}

}  // namespace shower::g4
