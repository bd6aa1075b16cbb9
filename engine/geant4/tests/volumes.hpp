#pragma once

#include <G4Box.hh>
#include <G4LogicalVolume.hh>
#include <G4NistManager.hh>
#include <G4PVParameterised.hh>
#include <G4PVPlacement.hh>
#include <G4SystemOfUnits.hh>
#include <G4VPVParameterisation.hh>
#include <functional>

/// Short ways to build Geant4's geometry. Its stores own what they make.
namespace showerbench {

inline G4Material* material(char const* name) {
  return G4NistManager::Instance()->FindOrBuildMaterial(name);
}

inline G4LogicalVolume* volume(G4VSolid* solid, char const* filling) {
  return new G4LogicalVolume(solid, material(filling), solid->GetName());
}

inline G4LogicalVolume* box(char const* name, char const* filling, G4ThreeVector const& half) {
  return volume(new G4Box(name, half.x(), half.y(), half.z()), filling);
}

inline G4VPhysicalVolume* place(G4LogicalVolume* daughter, G4LogicalVolume* mother,
                                G4Transform3D const& pose = {}, int copy = 0) {
  return new G4PVPlacement(pose, daughter, daughter->GetName(), mother, false, copy);
}

/// A parameterisation that lists its copies. Each copy's dimensions are assigned to one solid.
struct Copies final : G4VPVParameterisation {
  struct Copy {
    G4Transform3D pose;
    std::function<G4VSolid*()> solid;
    G4Material* material;
  };

  void ComputeTransformation(G4int copy, G4VPhysicalVolume* physical) const override {
    frame = list[copy].pose.getRotation().inverse();
    physical->SetRotation(&frame);
    physical->SetTranslation(list[copy].pose.getTranslation());
  }
  G4VSolid* ComputeSolid(G4int copy, G4VPhysicalVolume* /*physical*/) override {
    return list[copy].solid();
  }
  G4Material* ComputeMaterial(G4int copy, G4VPhysicalVolume* /*physical*/,
                              G4VTouchable const* /*parent*/) override {
    return list[copy].material;
  }

  /// Returns the copies' logical volume.
  G4LogicalVolume* fill(G4LogicalVolume* mother) {
    auto* const logical = new G4LogicalVolume(list[0].solid(), list[0].material, "copies");
    new G4PVParameterised("copies", logical, mother, kUndefined, static_cast<int>(list.size()),
                          this);
    return logical;
  }

  std::vector<Copy> list;
  mutable G4RotationMatrix frame;
};

/// For `Copies::Copy::solid`: gives `shared` the dimensions of `own`.
template<class Solid>
std::function<G4VSolid*()> resized(Solid* shared, Solid const* own) {
  return [=] { return &(*shared = *own); };
}

}  // namespace showerbench
