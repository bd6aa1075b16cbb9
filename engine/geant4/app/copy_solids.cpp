#include "geant4/app/copy_solids.hpp"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4GenericTrap.hh>
#include <G4Hype.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4Tubs.hh>
#include <cmath>

namespace shower::g4 {
namespace {

constexpr model::Wedge whole_turn{0, CLHEP::twopi};

/// Of an outline that runs along the outer radii and back along the inner.
struct ZPlanes {
  explicit ZPlanes(std::vector<model::Corner> const& outline)
      : count(static_cast<int>(outline.size() / 2)) {
    for (int i = 0; i < count; ++i) {
      z.push_back(outline[i].z * CLHEP::cm);
      outer.push_back(outline[i].r * CLHEP::cm);
      inner.push_back(outline[outline.size() - 1 - i].r * CLHEP::cm);
    }
  }

  int count;
  std::vector<double> z, inner, outer;
};

struct SolidMaker {
  static constexpr double cm = CLHEP::cm;
  std::string const& name;

  G4VSolid* operator()(model::Box const& box) const {
    return new G4Box(name, box.half.x * cm, box.half.y * cm, box.half.z * cm);
  }

  G4VSolid* operator()(model::Hexahedron const& solid) const {
    std::vector<G4TwoVector> clockwise;
    for (int const i : {0, 2, 3, 1, 4, 6, 7, 5}) {
      clockwise.emplace_back(solid.corners[i].x * cm, solid.corners[i].y * cm);
    }
    return new G4GenericTrap(name, solid.corners[4].z * cm, clockwise);
  }

  G4VSolid* operator()(model::Cone const& cone) const {
    auto const [start, width] = cone.wedge.value_or(whole_turn);
    if (cone.inner_low == cone.inner_high && cone.outer_low == cone.outer_high) {
      return new G4Tubs(name, cone.inner_low * cm, cone.outer_low * cm, cone.half_z * cm, start,
                        width);
    }
    return new G4Cons(name, cone.inner_low * cm, cone.outer_low * cm, cone.inner_high * cm,
                      cone.outer_high * cm, cone.half_z * cm, start, width);
  }

  G4VSolid* operator()(model::Polycone const& solid) const {
    auto const [start, width] = solid.wedge.value_or(whole_turn);
    ZPlanes const planes(solid.outline);
    return new G4Polycone(name, start, width, planes.count, planes.z.data(), planes.inner.data(),
                          planes.outer.data());
  }

  G4VSolid* operator()(model::Polyhedra const& solid) const {
    ZPlanes const planes(solid.outline);
    return new G4Polyhedra(name, solid.span.start, solid.span.width, solid.sides, planes.count,
                           planes.z.data(), planes.inner.data(), planes.outer.data());
  }

  /// A hype is two planes, an outer hyperboloid and perhaps an inner one.
  G4VSolid* operator()(model::QuadricSolid const& solid) const {
    model::Quadric const& outer = solid.surfaces.at(2);
    if (outer.squares.z > 0) return nullptr;
    model::Quadric const inner = solid.surfaces.size() > 3 ? solid.surfaces[3] : model::Quadric{};
    return new G4Hype(name, std::sqrt(inner.constant) * cm, std::sqrt(-outer.constant) * cm,
                      std::atan(std::sqrt(inner.squares.z)), std::atan(std::sqrt(-outer.squares.z)),
                      solid.high.z * cm);
  }

  G4VSolid* operator()(auto const& /*other*/) const { return nullptr; }
};

}  // namespace

G4VSolid* make_copy_solid(model::Solid const& solid) {
  return std::visit(SolidMaker{solid.name}, solid.shape);
}

}  // namespace shower::g4
