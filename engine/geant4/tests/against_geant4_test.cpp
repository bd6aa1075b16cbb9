// Deposits with the library and then without it, in geometries and materials that are easily
// misread.

#include <G4AssemblyVolume.hh>
#include <G4DisplacedSolid.hh>
#include <G4Para.hh>
#include <G4PhantomParameterisation.hh>
#include <G4Polycone.hh>
#include <G4ReflectedSolid.hh>
#include <G4ReflectionFactory.hh>
#include <G4ReplicatedSlice.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4VNestedParameterisation.hh>
#include <array>

#include "geant4/tests/program.hpp"

namespace showerbench {
namespace {

class AgainstGeant4 : public Program {
 protected:
  /// Of the deposits in a volume, with the engine in every volume.
  void expect_agreement(G4LogicalVolume* sensitive) {
    make_sensitive(sensitive,
                   [&](G4Step const& step) { score("deposit", step.GetTotalEnergyDeposit()); });
    per_event = 20;
    energy = 50 * MeV;
    start = {0, 0, -90 * cm};
    expect_same_scores(1000, 1.0 / 150);
    EXPECT_THAT(tables, testing::ContainsRegex("in the engine +[0-9]+ +(100.0|99.9)%"));
  }

  G4LogicalVolume* slab(G4Material* matter, double thickness, double z = 0) {
    auto* const logical =
        new G4LogicalVolume(new G4Box("slab", 30 * cm, 30 * cm, thickness / 2), matter, "slab");
    place(logical, world, G4TranslateZ3D(z));
    return logical;
  }

  static G4Material* pure(char const* name, int z, int nucleons, double molar_mass,
                          double density) {
    auto* const element = new G4Element(name, name, 1);
    element->AddIsotope(new G4Isotope(name, z, nucleons, molar_mass * g / mole), 1);
    auto* const matter = new G4Material(name, density * g / cm3, 1);
    matter->AddElement(element, 1);
    return matter;
  }

  /// Its thick end is at -x.
  static G4VSolid* wedge() {
    auto* const trd = new G4Trd("wedge", 1 * cm, 0.1 * cm, 5 * cm, 5 * cm, 10 * cm);
    return new G4DisplacedSolid("wedge", trd, G4RotateY3D(90 * deg));
  }

  /// The only copies in the world: one that the beam meets, and one aside.
  G4LogicalVolume* two_copies(G4Transform3D const& pose, std::function<G4VSolid*()> const& met,
                              std::function<G4VSolid*()> const& aside,
                              char const* matter = "G4_WATER") {
    auto* const copies = new Copies;
    copies->list = {
        {G4TranslateZ3D(60 * cm) * G4TranslateY3D(60 * cm), aside, material("G4_WATER")},
        {pose, met, material(matter)}};
    return copies->fill(world);
  }
};

TEST_F(AgainstGeant4, TurnedCopies) {
  auto const bar = [solid = new G4Box("bar", 20 * cm, 1 * cm, 0.5 * cm)] { return solid; };
  expect_agreement(two_copies(G4RotateZ3D(30 * deg) * G4TranslateX3D(15 * cm), bar, bar));
}

TEST_F(AgainstGeant4, LeaningCopies) {
  auto const para = [](double phi) {
    return new G4Para("para", 1 * cm, 1 * cm, 10 * cm, 0, 60 * deg, phi);
  };
  G4Para* const shared = para(0);
  G4Translate3D const pose(-12 * cm * G4ThreeVector(std::cos(140 * deg), std::sin(140 * deg), 0));
  expect_agreement(two_copies(pose, resized(shared, para(140 * deg)), resized(shared, para(0))));
}

TEST_F(AgainstGeant4, CopiesOfATrap) {
  auto const trap = [](double z) {
    return new G4Trap("trap", z, 0.2, 2, 4 * cm, 3 * cm, 5 * cm, 0.1, 4 * cm, 3 * cm, 5 * cm, 0.1);
  };
  G4Trap* const shared = trap(3 * cm);
  expect_agreement(two_copies({}, resized(shared, trap(0.5 * cm)), resized(shared, trap(3 * cm))));
}

TEST_F(AgainstGeant4, CopiesOfAnotherSolidAndMaterial) {
  expect_agreement(two_copies(
      {}, [solid = new G4Trd("trd", 3 * cm, 4 * cm, 3 * cm, 4 * cm, 2 * mm)] { return solid; },
      [solid = new G4Box("box", 1 * cm, 1 * cm, 1 * cm)] { return solid; }, "G4_Si"));
}

TEST_F(AgainstGeant4, DisplacedSolid) {
  auto* const tile = new G4Box("tile", 2 * cm, 2 * cm, 0.5 * cm);
  auto* const moved =
      volume(new G4DisplacedSolid("moved", tile, G4TranslateX3D(20 * cm)), "G4_WATER");
  place(moved, world, G4RotateZ3D(70 * deg) * G4TranslateX3D(-20 * cm));
  expect_agreement(moved);
}

TEST_F(AgainstGeant4, ReflectedSolid) {
  G4Transform3D const mirror = G4TranslateY3D(20 * cm) * G4ReflectX3D();
  auto* const mirrored = volume(new G4ReflectedSolid("mirrored", wedge(), mirror), "G4_WATER");
  place(mirrored, world, G4RotateZ3D(70 * deg) * G4Translate3D(-6 * cm, 20 * cm, 0));
  expect_agreement(mirrored);
}

TEST_F(AgainstGeant4, MirroredMemberOfANestedAssembly) {
  G4LogicalVolume* const member = volume(wedge(), "G4_WATER");
  auto* const inner = new G4AssemblyVolume;
  G4Transform3D pose = G4Translate3D(-6 * cm, 20 * cm, 0) * G4ReflectX3D();
  inner->AddPlacedVolume(member, pose);
  auto* const outer = new G4AssemblyVolume;
  pose = G4TranslateY3D(-20 * cm);
  outer->AddPlacedAssembly(inner, pose);
  pose = G4RotateZ3D(40 * deg);
  outer->MakeImprint(world, pose);
  expect_agreement(world->GetDaughter(0)->GetLogicalVolume());
}

TEST_F(AgainstGeant4, PolyconeWithAPointedInnerWall) {
  std::array const r{6 * cm, 9 * cm, 9 * cm, 6 * cm, 1 * cm};
  std::array const z{-1 * cm, -1 * cm, 1 * cm, 1 * cm, 0.0};
  auto* const ring =
      volume(new G4Polycone("ring", 0, 360 * deg, 5, r.data(), z.data()), "G4_WATER");
  place(ring, world, G4TranslateX3D(4 * cm));
  expect_agreement(ring);
}

TEST_F(AgainstGeant4, Deuterium) { expect_agreement(slab(pure("D", 1, 2, 2.014, 0.169), 5 * cm)); }

TEST_F(AgainstGeant4, Lithium6) { expect_agreement(slab(pure("Li6", 3, 6, 6.015, 0.46), 2 * cm)); }

TEST_F(AgainstGeant4, NamesThatDifferOnlyAfter0x) {
  slab(new G4Material("mix0x7f3a5c10", 13, 27 * g / mole, 0.05 * g / cm3), 1 * cm, -5 * cm);
  expect_agreement(slab(new G4Material("mix0x7f3a5d20", 13, 27 * g / mole, 2 * g / cm3), 5 * mm));
}

TEST_F(AgainstGeant4, FoamDerivedFromADenseMaterial) {
  expect_agreement(
      slab(new G4Material("foam", 0.05 * g / cm3, material("G4_POLYSTYRENE")), 5 * cm));
}

TEST_F(AgainstGeant4, GasThatIsDerivedFromAThinnerOne) {
  expect_agreement(slab(new G4Material("pressed", 0.05 * g / cm3, material("G4_Ar")), 5 * cm));
}

TEST_F(AgainstGeant4, StatedExcitationEnergy) {
  auto* const matter = new G4Material("odd", 6, 12 * g / mole, 0.001 * g / cm3);
  matter->GetIonisation()->SetMeanExcitationEnergy(300 * eV);
  expect_agreement(slab(matter, 20 * cm));
}

/// Geant4 counts 3.4 electrons for each atom, and so loses 13% more than at Z = 3.
TEST_F(AgainstGeant4, AnElementWhoseZIsNotWhole) {
  auto* const matter = new G4Material("mix", 1 * g / cm3, 1);
  matter->AddElement(new G4Element("mean", "X", 3.4, 7 * g / mole), 1);
  expect_agreement(slab(matter, 1 * cm));
}

TEST_F(AgainstGeant4, ANestedParameterisationThatDiffersInOnePlacementOfMany) {
  constexpr int met = 210;
  struct ByParent final : G4VNestedParameterisation {
    void ComputeTransformation(G4int copy, G4VPhysicalVolume* physical) const override {
      physical->SetTranslation({0, 0, (copy - 0.5) * cm});
    }
    G4Material* ComputeMaterial(G4VPhysicalVolume* /*physical*/, G4int /*copy*/,
                                G4VTouchable const* parent) override {
      return GetMaterial(parent != nullptr && parent->GetReplicaNumber() == met ? 1 : 0);
    }
    [[nodiscard]] G4int GetNumberOfMaterials() const override { return 2; }
    [[nodiscard]] G4Material* GetMaterial(G4int index) const override { return kinds.at(index); }

    std::vector<G4Material*> kinds{material("G4_WATER"), material("G4_Al")};
  };
  auto* const tower = box("tower", "G4_WATER", {2 * cm, 2 * cm, 1 * cm});
  for (int row = 0; row < 20; ++row) {
    for (int column = 0; column < 20; ++column) {
      G4Translate3D const pose((column - 10) * 5 * cm, (row - 10) * 5 * cm, 0);
      place(tower, world, pose, 20 * row + column);
    }
  }
  auto* const cell = box("cell", "G4_WATER", {2 * cm, 2 * cm, 0.5 * cm});
  new G4PVParameterised("cell", cell, tower, kZAxis, 2, new ByParent);
  expect_agreement(cell);
}

/// Half of each slice's pitch is a gap.
TEST_F(AgainstGeant4, SlicesWithGapsBetweenThem) {
  auto* const stack = box("stack", "G4_AIR", {5 * cm, 5 * cm, 2 * cm});
  place(stack, world);
  auto* const slice = box("slice", "G4_WATER", {1 * cm, 1 * cm, 1 * cm});
  new G4ReplicatedSlice("slice", slice, stack, kZAxis, 4, 1 * cm, 0.25 * cm, 0);
  expect_agreement(slice);
}

/// The beam meets the tiles only where the mirror puts them.
TEST_F(AgainstGeant4, DaughtersOfAMirroredReplica) {
  auto* const stack = box("stack", "G4_AIR", {10 * cm, 10 * cm, 3 * cm});
  auto* const layer = box("layer", "G4_AIR", {10 * cm, 10 * cm, 1 * cm});
  auto* const tile = box("tile", "G4_WATER", {2 * cm, 2 * cm, 0.3 * cm});
  place(tile, layer, G4Translate3D(5 * cm, 0, 0.5 * cm));
  new G4PVReplica("layer", layer, stack, kZAxis, 3, 2 * cm);
  auto* const factory = G4ReflectionFactory::Instance();
  factory->Place(G4TranslateX3D(5 * cm) * G4ReflectX3D(), "stack", stack, world, false, 0);
  expect_agreement(factory->GetReflectedLV(tile));
}

TEST_F(AgainstGeant4, ATurnedPhantomOfDerivedMaterials) {
  constexpr int side = 3;
  constexpr int count = side * side * side;
  auto* const container = box("container", "G4_WATER", {3 * cm, 3 * cm, 1.5 * cm});
  auto* const voxels = new G4PhantomParameterisation;
  voxels->SetVoxelDimensions(1 * cm, 1 * cm, 0.5 * cm);
  voxels->SetNoVoxels(side, side, side);
  std::vector<G4Material*> materials;
  static std::array<std::size_t, count> indices;
  for (int i = 0; i < count; ++i) indices.at(i) = i % 4;
  for (double const density : {0.3, 1.6, 0.8, 0.05}) {
    materials.push_back(
        new G4Material(std::to_string(density), density * g / cm3, material("G4_WATER")));
  }
  voxels->SetMaterials(materials);
  voxels->SetMaterialIndices(indices.data());
  voxels->BuildContainerSolid(place(container, world, G4RotateX3D(30 * deg)));
  auto* const voxel = box("voxel", "G4_WATER", {1 * cm, 1 * cm, 0.5 * cm});
  auto* const copies = new G4PVParameterised("voxel", voxel, container, kUndefined, count, voxels);
  copies->SetRegularStructureId(1);
  expect_agreement(voxel);
}

}  // namespace
}  // namespace showerbench
