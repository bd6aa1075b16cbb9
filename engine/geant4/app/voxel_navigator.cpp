#include "geant4/app/voxel_navigator.hpp"

#include <G4TransportationManager.hh>

#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

/// A track on a face is in the voxel that lies this far ahead of it.
constexpr double look_ahead = 1e-7 * CLHEP::mm;

}  // namespace

Vec3d VoxelNavigator::in_voxels(G4ThreeVector const& point) const {
  return mirrored(from_geant4(ComputeLocalPoint(point), CLHEP::cm));
}

G4VPhysicalVolume* VoxelNavigator::LocateGlobalPointAndSetup(G4ThreeVector const& point,
                                                             G4ThreeVector const* direction,
                                                             G4bool relative,
                                                             G4bool ignore_direction) {
  G4VPhysicalVolume* const volume =
      G4Navigator::LocateGlobalPointAndSetup(point, direction, relative, ignore_direction);
  handedness_ = volume == nullptr ? 0 : voxels_.handedness(*volume->GetLogicalVolume());
  if (handedness_ == 0) return volume;
  content_ =
      voxels_.view().at(in_voxels(direction == nullptr ? point : point + look_ahead * *direction));
  // Each thread has its own material for a volume, as it must for a parameterised one.
  volume->GetLogicalVolume()->UpdateMaterial(voxels_.material_of(content_));
  return volume;
}

double VoxelNavigator::with_voxels(double safety, G4ThreeVector const& point) const {
  if (handedness_ == 0 || safety <= 0) return safety;
  double const own = voxel_safety(voxels_.view(), content_, in_voxels(point), safety / CLHEP::cm);
  return math::clamp(own * CLHEP::cm, 0.0, safety);
}

G4double VoxelNavigator::ComputeStep(G4ThreeVector const& point, G4ThreeVector const& direction,
                                     G4double proposed, G4double& safety) {
  face_normal_.reset();
  double const step = G4Navigator::ComputeStep(point, direction, proposed, safety);
  if (handedness_ == 0) return step;
  safety = with_voxels(safety, point);
  // A face that is also a volume's is left to Geant4.
  double const reach = step <= proposed ? step - 2 * look_ahead : proposed - look_ahead;
  if (reach <= safety) return step;
  Ray const ray{in_voxels(point + look_ahead * direction),
                mirrored(from_geant4(ComputeLocalAxis(direction), 1))};
  Hit const face = voxel_exit(voxels_.view(), content_, ray, reach / CLHEP::cm);
  if (face.distance == never) return step;
  // This makes it forget a volume that it was about to enter or leave.
  LocateGlobalPointWithinVolume(point);
  face_normal_ = to_geant4(mirrored(face.normal));
  double const distance = look_ahead + face.distance * CLHEP::cm;
  fStepEndPoint = point + distance * direction;
  return distance;
}

G4double VoxelNavigator::ComputeSafety(G4ThreeVector const& point, G4double enough,
                                       G4bool keep_state) {
  return with_voxels(G4Navigator::ComputeSafety(point, enough, keep_state), point);
}

G4ThreeVector VoxelNavigator::GetLocalExitNormal(G4bool* valid) {
  if (!face_normal_) return G4Navigator::GetLocalExitNormal(valid);
  *valid = true;
  return *face_normal_;
}

G4ThreeVector VoxelNavigator::GetGlobalExitNormal(G4ThreeVector const& point, G4bool* valid) {
  if (!face_normal_) return G4Navigator::GetGlobalExitNormal(point, valid);
  return fHistory.GetTopTransform().InverseTransformAxis(GetLocalExitNormal(valid));
}

void VoxelNavigation::WorkerInitialize() const {
  G4TransportationManager::GetTransportationManager()->SetNavigatorForTracking(
      new VoxelNavigator(voxels_));
}

}  // namespace shower::g4
