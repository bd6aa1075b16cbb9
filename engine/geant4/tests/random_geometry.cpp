#include "geant4/tests/random_geometry.hpp"

#include <G4AssemblyVolume.hh>
#include <G4Cons.hh>
#include <G4DisplacedSolid.hh>
#include <G4PVDivisionFactory.hh>
#include <G4PVReplica.hh>
#include <G4Para.hh>
#include <G4PhantomParameterisation.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4ReflectionFactory.hh>
#include <G4ReplicatedSlice.hh>
#include <G4SolidStore.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4Tubs.hh>
#include <G4VNestedParameterisation.hh>
#include <G4VTouchable.hh>
#include <array>

#include "geant4/tests/random_solids.hpp"
#include "geant4/tests/volumes.hpp"

namespace showerbench {
namespace {

constexpr std::array fillings{"G4_AIR", "G4_WATER", "G4_Si", "G4_Fe", "G4_Pb"};

/// Three voxels along z, whose materials depend on the two replicas that hold them.
struct Column final : G4VNestedParameterisation {
  explicit Column(double voxel) : pitch(voxel) {}

  void ComputeTransformation(G4int copy, G4VPhysicalVolume* voxel) const override {
    voxel->SetTranslation({0, 0, (copy - 1) * pitch});
  }
  using G4VNestedParameterisation::ComputeMaterial;
  G4Material* ComputeMaterial(G4VPhysicalVolume* /*voxel*/, G4int copy,
                              G4VTouchable const* parent) override {
    return GetMaterial((copy + parent->GetReplicaNumber(0) + 2 * parent->GetReplicaNumber(1)) % 5);
  }
  [[nodiscard]] G4int GetNumberOfMaterials() const override { return 5; }
  [[nodiscard]] G4Material* GetMaterial(G4int index) const override {
    return material(fillings[index]);
  }

  double pitch;
};

/// Each volume that it makes lies within `radius` of its origin.
class Builder : RandomSolids {
 public:
  using RandomSolids::RandomSolids;

  RandomGeometry build() {
    G4PVDivisionFactory::GetInstance();  // For the reflection of divisions.
    constexpr double reach = 20 * cm;
    G4LogicalVolume* const world = box("world", "G4_Galactic", {1 * m, 1 * m, 1 * m});
    fill(world, reach, 2);
    for (G4VSolid const* const made : *G4SolidStore::GetInstance()) {
      kinds_.insert(made->GetEntityType());
    }
    return {place(world, nullptr), reach, kinds_};
  }

 private:
  char const* filling() { return fillings[below(fillings.size())]; }
  G4LogicalVolume* cube(double half) { return box("cube", filling(), {half, half, half}); }

  /// Turned at will about the middle of one of a cube's eight parts.
  G4Transform3D in_octant(int octant, double half) {
    auto const side = [&](int bit) { return (octant & bit) != 0 ? half / 2 : -half / 2; };
    return G4Translate3D(side(1), side(2), side(4)) * turn();
  }

  /// Fills the cube of this half length about the mother's origin.
  void fill(G4LogicalVolume* mother, double half, int depth) {
    G4LogicalVolume* daughter = nullptr;
    for (int octant = 0; octant < 8; ++octant) {
      G4Transform3D pose = in_octant(octant, half);
      if (depth > 0 && chance(0.1)) {
        assembly(half / 2, 1)->MakeImprint(mother, pose);
        continue;
      }
      if (daughter == nullptr || chance(0.85)) daughter = content(half / 2, depth);
      if (!has_parameterisation(*daughter) && chance(0.3)) {
        pose = pose * mirror();
        kinds_.insert("reflection");
      }
      G4ReflectionFactory::Instance()->Place(pose, "placed", daughter, mother, false, octant);
    }
  }

  /// Geant4 reflects none but divisions, and not those at a polycone's planes.
  static bool has_parameterisation(G4LogicalVolume const& mother) {
    for (std::size_t i = 0; i < mother.GetNoDaughters(); ++i) {
      G4VPhysicalVolume const* const daughter = mother.GetDaughter(i);
      if (daughter->IsParameterised() &&
          (!G4PVDivisionFactory::GetInstance()->IsPVDivision(daughter) ||
           daughter->GetName() == "at planes")) {
        return true;
      }
      if (has_parameterisation(*daughter->GetLogicalVolume())) return true;
    }
    return false;
  }

  G4LogicalVolume* leaf(double radius) {
    G4VSolid* const shape = solid(radius);
    return volume(shape, filling());
  }

  G4LogicalVolume* content(double radius, int depth) {
    switch (depth == 0 ? 0 : below(9)) {
      case 1: {
        G4LogicalVolume* const mother = cube(0.57 * radius);
        fill(mother, 0.57 * radius, depth - 1);
        return mother;
      }
      case 2:
        return moved_mother(radius);
      case 3:
        return replicated(0.57 * radius);
      case 4:
        return replicated_anyhow(radius);
      case 5:
        return divided(0.4 * radius);
      case 6:
        return parameterised(0.57 * radius);
      case 7:
        return chance(0.5) ? nested(0.57 * radius) : phantom(0.57 * radius);
      default:
        return leaf(radius);
    }
  }

  G4AssemblyVolume* assembly(double radius, int depth) {
    auto* const members = new G4AssemblyVolume;
    for (int const octant : {0, 3, 5, 6}) {
      G4Transform3D pose = in_octant(octant, radius);
      if (chance(0.4)) pose = pose * mirror();
      if (depth > 0 && octant == 3) {
        members->AddPlacedAssembly(assembly(radius / 8, depth - 1), pose);
      } else {
        members->AddPlacedVolume(leaf(radius / 8), pose);
      }
    }
    kinds_.insert("assembly");
    return members;
  }

  /// Its daughters are placed in the frame of the moved solid.
  G4LogicalVolume* moved_mother(double radius) {
    G4Transform3D const pose = move(0.2 * radius);
    double const half = 0.46 * radius;
    auto* const trd = new G4Trd("trd", half, 0.8 * half, half, half, half);
    G4LogicalVolume* const mother = volume(new G4DisplacedSolid("moved", trd, pose), filling());
    place(leaf(0.7 * half), mother, pose);
    kinds_.insert("moved mother");
    return mother;
  }

  G4LogicalVolume* replicate(G4LogicalVolume* mother, G4VSolid* slice, EAxis axis, int count,
                             double width, double offset = 0) {
    G4LogicalVolume* const copies = volume(slice, filling());
    new G4PVReplica("replica", copies, mother, axis, count, width, offset);
    kinds_.insert("replica " + std::to_string(axis));
    return copies;
  }

  /// Replicas within replicas.
  G4LogicalVolume* replicated(double half) {
    if (chance(0.5)) {
      G4LogicalVolume* const mother = cube(half);
      G4LogicalVolume* cell = mother;
      G4ThreeVector size(half, half, half);
      for (EAxis const axis : {kZAxis, kXAxis, kYAxis}) {
        int const count = 1 + static_cast<int>(below(3));
        size[axis] /= count;
        cell = replicate(cell, new G4Box("cell", size.x(), size.y(), size.z()), axis, count,
                         2 * size[axis]);
      }
      G4LogicalVolume* const grain = leaf(half / 3);
      place(grain, cell, turn());
      return mother;
    }
    auto const [start, width] = span();
    double const bore = chance(0.5) ? 0 : half / 4;
    double const ring = (half - bore) / 3;
    G4LogicalVolume* const mother =
        volume(new G4Tubs("tube", bore, half, half, start, width), filling());
    double const first = static_cast<G4Tubs*>(mother->GetSolid())->GetStartPhiAngle();
    G4LogicalVolume* cell =
        replicate(mother, new G4Tubs("disc", bore, half, half / 2, start, width), kZAxis, 2, half);
    cell = replicate(cell, new G4Tubs("sector", bore, half, half / 2, -width / 10, width / 5), kPhi,
                     5, width / 5, first);
    replicate(cell, new G4Tubs("ring", bore, bore + ring, half / 2, -width / 10, width / 5), kRho,
              3, ring, bore);
    return mother;
  }

  /// The slices of any solid, which the replica's own solid does not describe.
  G4LogicalVolume* replicated_anyhow(double radius) {
    G4LogicalVolume* const mother = leaf(radius);
    auto* const any = new G4Box("any", radius / 2, radius / 2, radius / 2);
    if (chance(0.6)) {
      int const count = 3 + static_cast<int>(below(5));
      replicate(mother, any, kPhi, count, CLHEP::twopi / count);
    } else {
      replicate(mother, any, kRho, 4, radius / 4);
    }
    return mother;
  }

  G4LogicalVolume* divided(double size) {
    auto const [start, width] = span();
    std::array const planes{-size, 0.0, size};
    // Geant4 reflects a division in rho only if the wall is as thick at both ends.
    std::array const inner{size / 4, size / 5, size / 8};
    std::array const outer{size, size / 2, size * 7 / 8};
    std::size_t const kind = below(7);
    auto const make = [&, from = std::abs(start), angle = width]() -> G4VSolid* {
      switch (kind) {
        case 0:
          return new G4Box("box", size, size / 2, size);
        case 1:
          return new G4Trd("trd", size, size, size, size / 2, size);
        case 2:
          return new G4Para("para", size, size, size, 0.2, 0.3, 2.5);
        case 3:
          return new G4Tubs("tube", size / 4, size, size, from, angle);
        case 4:
          return new G4Cons("cone", size / 4, size, size / 8, size * 7 / 8, size, from, angle);
        case 5:
          return new G4Polycone("planes", 0, angle, 3, planes.data(), inner.data(), outer.data());
        default:
          return new G4Polyhedra("prism", 0, angle, 4, 3, planes.data(), inner.data(),
                                 outer.data());
      }
    };
    // Geant4's navigator is no measure of a division in phi, which it misplaces.
    EAxis const axis =
        (kind < 3 ? std::array{kXAxis, kYAxis, kZAxis} : std::array{kRho, kRho, kZAxis})[below(3)];
    // Geant4 cuts a polycone in z at its planes.
    int const count = kind >= 5 && axis == kZAxis ? 2 : 4;
    G4LogicalVolume* const mother = volume(make(), filling());
    G4LogicalVolume* const slice = volume(make(), filling());
    if (kind == 0 && chance(0.5)) {
      new G4ReplicatedSlice("slices", slice, mother, axis, count, size / 4, size / 50, 0.0);
    } else if (kind != 1 || axis != kYAxis) {
      G4ReflectionFactory::Instance()->Divide(count == 2 ? "at planes" : "division", slice, mother,
                                              axis, count, 0.0);
      kinds_.insert("division " + std::to_string(axis));
    }
    return mother;
  }

  /// Geant4 refuses to parameterise the others.
  static bool takes_dimensions(G4VSolid const& shape) {
    return std::set<std::string>{"G4Box",      "G4Tubs",      "G4Trd",       "G4Cons",
                                 "G4Sphere",   "G4Orb",       "G4Ellipsoid", "G4Torus",
                                 "G4Polycone", "G4Polyhedra", "G4Hype"}
        .contains(shape.GetEntityType());
  }

  G4LogicalVolume* parameterised(double half) {
    auto* const copies = new Copies;
    double const size = half / 5;
    auto* const para = new G4Para("para", 1, 1, 1, 0, 0, 0);
    auto* const trap = new G4Trap("trap", 1, 1, 1, 1, 1);
    for (int octant = 0; octant < 8; ++octant) {
      auto const [length, phi] = std::array{size * between(0.5, 1), between(-3, 3)};
      std::function<G4VSolid*()> shape;
      if (chance(0.3)) {
        shape = resized(para, new G4Para("para", length, size, size, 0.3, 0.4, phi));
      } else if (chance(0.4)) {
        shape = resized(trap, new G4Trap("trap", length, 0.4, phi, size, size, length, 0.1, size,
                                         size, length, 0.1));
      } else {
        G4VSolid* own = primitive(half / 2);
        while (!takes_dimensions(*own)) own = primitive(half / 2);
        shape = [own] { return own; };
      }
      copies->list.push_back({in_octant(octant, half), shape, material(filling())});
    }
    G4LogicalVolume* const mother = cube(half);
    copies->fill(mother);
    kinds_.insert("parameterisation");
    return mother;
  }

  G4LogicalVolume* nested(double half) {
    G4LogicalVolume* const mother = cube(half);
    double const third = half / 3;
    G4LogicalVolume* cell =
        replicate(mother, new G4Box("row", half, third, half), kYAxis, 3, 2 * third);
    cell = replicate(cell, new G4Box("column", third, third, half), kXAxis, 3, 2 * third);
    new G4PVParameterised("voxels", cube(third), cell, kUndefined, 3, new Column(2 * third));
    kinds_.insert("nested");
    return mother;
  }

  G4LogicalVolume* phantom(double half) {
    auto* const rule = new G4PhantomParameterisation;
    std::vector<G4Material*> materials{material("G4_AIR"), material("G4_WATER"), material("G4_Si")};
    auto* const labels = new std::array<std::size_t, 24>;
    for (std::size_t& label : *labels) label = below(3);
    rule->SetMaterials(materials);
    rule->SetMaterialIndices(labels->data());
    rule->SetNoVoxels(2, 3, 4);
    rule->SetVoxelDimensions(half / 2, half / 3, half / 4);
    rule->SetSkipEqualMaterials(false);
    G4LogicalVolume* const mother = cube(half);
    rule->BuildContainerSolid(mother->GetSolid());
    G4LogicalVolume* const voxel = box("voxel", "G4_AIR", {half / 2, half / 3, half / 4});
    (new G4PVParameterised("voxels", voxel, mother, kUndefined, 24, rule))
        ->SetRegularStructureId(1);
    kinds_.insert("phantom");
    return mother;
  }

  std::set<std::string> kinds_;
};

}  // namespace

RandomGeometry random_geometry(std::uint64_t seed) { return Builder(seed).build(); }

}  // namespace showerbench
