#pragma once

#include <G4LogicalVolume.hh>
#include <G4Material.hh>
#include <G4NavigationHistory.hh>
#include <map>
#include <optional>
#include <vector>

#include "geometry/voxels/voxel_store.hpp"

namespace shower::g4 {

/// A phantom's voxels, which `VoxelNavigator` adds to their box. Geant4 needs a material for each
/// density, so those of a label are put in bins 1% wide, each with its mean.
class Voxels {
 public:
  /// `boxes` are the logical volumes that stand for the phantom's. Geant4 has their regions.
  Voxels(model::Detector const& detector, std::vector<G4LogicalVolume*> const& boxes);

  [[nodiscard]] VoxelView const& view() const { return view_; }

  /// If a volume is one of the boxes, what its z is multiplied by in the voxels' frame. Else 0.
  [[nodiscard]] double handedness(G4LogicalVolume const& logical) const {
    auto const index = static_cast<std::size_t>(logical.GetInstanceID());
    return index < handedness_.size() ? handedness_[index] : 0;
  }

  /// A point of the world in the voxels' frame, in cm, if a box is on the path.
  [[nodiscard]] std::optional<Vec3d> point_in(G4NavigationHistory const& path,
                                              G4ThreeVector const& point) const;

  [[nodiscard]] G4Material* material_of(VoxelContent content) const {
    return materials_[content.label].at(content.density);
  }

  /// Of a material in the box.
  [[nodiscard]] std::size_t label_of(G4Material const& material) const {
    return labels_[material.GetIndex()];
  }

 private:
  void make_materials(model::Phantom const& phantom);
  void announce_materials(G4LogicalVolume& box) const;

  std::vector<double> handedness_;  ///< By logical volume.
  VoxelStore store_;
  VoxelView view_ = store_.view();
  std::vector<std::map<float, G4Material*>> materials_;  ///< By label, and relative density.
  std::vector<std::size_t> labels_;
};

}  // namespace shower::g4
