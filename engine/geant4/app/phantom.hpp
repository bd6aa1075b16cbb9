#pragma once

#include <G4LogicalVolume.hh>
#include <G4Material.hh>
#include <vector>

#include "geometry/model.hpp"

namespace shower::g4 {

/// A phantom's voxels as Geant4 crosses them fastest: a regular structure, in which it skips the
/// faces between equal materials. Geant4 needs a material for each density, so those of a label
/// are put in bins 1% wide, each with its mean.
class Voxels {
 public:
  /// Fills `box`.
  Voxels(model::Phantom const& phantom, G4LogicalVolume& box);

  [[nodiscard]] G4LogicalVolume& box() const { return box_; }
  [[nodiscard]] G4LogicalVolume& grid() const { return *grid_; }
  [[nodiscard]] G4LogicalVolume& voxel() const { return *voxel_; }

  /// Of a material in the box.
  [[nodiscard]] std::size_t label_of(G4Material const& material) const {
    return labels_[material.GetIndex()];
  }

 private:
  std::vector<G4Material*> make_materials(model::Phantom const& phantom);
  void set_label(G4Material const& material, std::size_t label);

  G4LogicalVolume& box_;
  G4LogicalVolume* grid_;
  G4LogicalVolume* voxel_;
  std::vector<std::size_t> indices_;  ///< By voxel, into the parameterisation's materials.
  std::vector<std::size_t> labels_;
};

}  // namespace shower::g4
