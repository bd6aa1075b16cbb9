#pragma once

#include <G4LogicalVolume.hh>
#include <G4StepPoint.hh>
#include <G4VUserDetectorConstruction.hh>
#include <vector>

#include "geant4/app/phantom.hpp"
#include "geant4/app/readout.hpp"
#include "io/input/input.hpp"

namespace shower::g4 {

/// Geant4 reads the geometry itself. Cuts, sensitive volumes and the field's volumes come
/// from the engine's reading of the same file, so that both programs run the same problem.
class Construction final : public G4VUserDetectorConstruction {
 public:
  /// `kept` is null if nothing is kept of each event.
  Construction(Input const& input, model::Detector const& detector, G4VPhysicalVolume& world,
               KeptEvents* kept)
      : input_(input), detector_(detector), world_(world), kept_(kept) {}

  G4VPhysicalVolume* Construct() override;
  void ConstructSDandField() override;

  [[nodiscard]] G4LogicalVolume const& world() const { return *logical_.front(); }

  /// The detector's volume whose tallies a logical volume adds to.
  [[nodiscard]] std::size_t index_of(G4LogicalVolume const& logical) const {
    return indices_[logical.GetInstanceID()];
  }

  /// The same for a point of a step, which in the phantom adds to its label's.
  [[nodiscard]] std::size_t tally_of(G4StepPoint const& point) const {
    std::size_t const index = index_of(*point.GetPhysicalVolume()->GetLogicalVolume());
    if (!voxels_ || index != detector_.phantom->volume) return index;
    return detector_.volumes.size() + voxels_->label_of(*point.GetMaterial());
  }

  /// Call it once Geant4 has the geometry, and before its workers start.
  Voxels const& add_voxels();

  /// Null without a phantom.
  [[nodiscard]] Voxels const* voxels() const { return voxels_ ? &*voxels_ : nullptr; }

 private:
  void index_volumes();
  void set_cuts() const;
  void set_field() const;

  Input const& input_;
  model::Detector const& detector_;
  G4VPhysicalVolume& world_;
  KeptEvents* kept_;
  std::vector<G4LogicalVolume*> logical_;  ///< Those in use; the world is first.
  std::vector<std::size_t> indices_;
  std::vector<G4LogicalVolume*> in_field_;  ///< Empty if the field fills the world.
  std::optional<Voxels> voxels_;
};

}  // namespace shower::g4
