#pragma once

#include <G4Navigator.hh>
#include <G4UserWorkerInitialization.hh>
#include <optional>

#include "geant4/app/phantom.hpp"

namespace shower::g4 {

/// Geant4's navigator, with a boundary added wherever the material changes among a phantom's
/// voxels. Its own regular navigation gives the safety of a single voxel, which distorts multiple
/// scattering; it also loses tracks in a field, and allows no daughters.
class VoxelNavigator final : public G4Navigator {
 public:
  explicit VoxelNavigator(Voxels const& voxels) : voxels_(voxels) {}

  G4VPhysicalVolume* LocateGlobalPointAndSetup(G4ThreeVector const& point,
                                               G4ThreeVector const* direction, G4bool relative,
                                               G4bool ignore_direction) override;
  G4double ComputeStep(G4ThreeVector const& point, G4ThreeVector const& direction,
                       G4double proposed, G4double& safety) override;
  G4double ComputeSafety(G4ThreeVector const& point, G4double enough, G4bool keep_state) override;
  G4ThreeVector GetLocalExitNormal(G4bool* valid) override;
  G4ThreeVector GetGlobalExitNormal(G4ThreeVector const& point, G4bool* valid) override;

 private:
  /// From the current volume's frame to the voxels'.
  [[nodiscard]] Vec3d mirrored(Vec3d local) const {
    return {local.x, local.y, handedness_ * local.z};
  }
  [[nodiscard]] Vec3d in_voxels(G4ThreeVector const& point) const;
  [[nodiscard]] double with_voxels(double safety, G4ThreeVector const& point) const;

  Voxels const& voxels_;
  double handedness_ = 0;  ///< See `Voxels::handedness`.
  VoxelContent content_;
  std::optional<G4ThreeVector> face_normal_;  ///< If the last step was to a face between voxels.
};

/// Gives each worker a `VoxelNavigator`, before anything keeps a pointer to its usual one.
class VoxelNavigation final : public G4UserWorkerInitialization {
 public:
  explicit VoxelNavigation(Voxels const& voxels) : voxels_(voxels) {}

  void WorkerInitialize() const override;

 private:
  Voxels const& voxels_;
};

}  // namespace shower::g4
