#include "geant4/tests/random_solids.hpp"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4CutTubs.hh>
#include <G4DisplacedSolid.hh>
#include <G4Ellipsoid.hh>
#include <G4EllipticalCone.hh>
#include <G4EllipticalTube.hh>
#include <G4ExtrudedSolid.hh>
#include <G4GenericPolycone.hh>
#include <G4GenericTrap.hh>
#include <G4Hype.hh>
#include <G4IntersectionSolid.hh>
#include <G4MultiUnion.hh>
#include <G4Orb.hh>
#include <G4Para.hh>
#include <G4Paraboloid.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4QuadrangularFacet.hh>
#include <G4ReflectedSolid.hh>
#include <G4ScaledSolid.hh>
#include <G4Sphere.hh>
#include <G4SubtractionSolid.hh>
#include <G4Tet.hh>
#include <G4Torus.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4TriangularFacet.hh>
#include <G4Tubs.hh>
#include <G4UnionSolid.hh>
#include <array>

// Numbers are drawn in statements of their own or in braces, where their order is fixed.
namespace showerbench {

using CLHEP::pi;
using CLHEP::twopi;

G4Transform3D RandomSolids::turn() {
  if (chance(0.2)) return {};
  if (chance(0.2)) return chance(0.5) ? G4Transform3D(G4RotateX3D(pi / 2)) : G4RotateY3D(pi);
  G4ThreeVector const axis = direction();
  return G4Rotate3D(between(0, twopi), axis);
}

G4Transform3D RandomSolids::move(double shift) {
  G4Translate3D const shifted(shift * direction());
  return shifted * turn();
}

G4Transform3D RandomSolids::mirror() {
  return std::array<G4Transform3D, 3>{G4ReflectX3D(), G4ReflectY3D(), G4ReflectZ3D()}[below(3)];
}

RandomSolids::Span RandomSolids::span() {
  return {between(-twopi, twopi), chance(0.4) ? twopi : between(1, 6)};
}

G4VSolid* RandomSolids::solid(double radius, int depth) {
  if (depth == 0 || chance(0.55)) return primitive(radius);
  G4VSolid* const first = solid(0.8 * radius, depth - 1);
  G4Transform3D const pose = move(0.2 * radius);
  switch (below(7)) {
    case 0:
      return new G4UnionSolid("union", first, solid(0.8 * radius, depth - 1), pose);
    case 1:
      return new G4SubtractionSolid("cut", first, solid(0.5 * radius, depth - 1), pose);
    case 2: {
      // Wide, since Geant4 complains of an intersection that is empty.
      auto* const slab = new G4Box("slab", radius, radius, 0.4 * radius);
      return new G4IntersectionSolid("common", first, slab, pose);
    }
    case 3:
      return new G4DisplacedSolid("displaced", first, pose);
    case 4:
      // Geant4's bounding box of it is wrong, and cuts off parts of an operand or of one that
      // moves.
      if (depth < deepest) return first;
      return new G4ReflectedSolid("reflected", first, mirror());
    case 5:
      return new G4ScaledSolid("scaled", first,
                               G4Scale3D{between(0.5, 1.2), between(0.5, 1.2), 1.1});
    default: {
      auto* const nodes = new G4MultiUnion("nodes");
      nodes->AddNode(*first, pose);
      for (int i = 0; i < 3; ++i) {
        G4VSolid* const node = primitive(0.5 * radius);
        nodes->AddNode(*node, move(0.5 * radius));
      }
      nodes->Voxelize();
      return nodes;
    }
  }
}

G4VSolid* RandomSolids::primitive(double radius) {
  std::size_t const family = below(11);
  if (family < 3) return flat(0.4 * radius);
  if (family < 8) return round(0.55 * radius);
  return family < 10 ? outlined(0.55 * radius) : faceted(0.5 * radius);
}

G4VSolid* RandomSolids::flat(double size) {
  auto const length = [&] { return size * between(0.5, 1); };
  auto const [x, y, z, w] = std::array{length(), length(), length(), length()};
  auto const [alpha, theta, phi] =
      std::array{between(-0.4, 0.4), between(0, 0.4), between(-pi, pi)};
  switch (below(6)) {
    case 0:
      return new G4Box("box", x, y, z);
    case 1:
      return new G4Trd("trd", x, chance(0.3) ? 0 : w, y, w, z);
    case 2:
      return new G4Para("para", x, y, z, alpha, theta, phi);
    case 3:
      return new G4Trap("trap", z, theta, phi, y, x, w, alpha, y / 2, x / 2, w / 2, alpha);
    case 4:
      return new G4Tet("tet", {x, y, z}, {-w, -y, z}, {-x, w, -z}, {x, -y, -w});
    default: {
      std::vector<G4TwoVector> corners{{-x, -y}, {-w, y}, {x, y}, {w, -y}};
      double const twist = chance(0.7) ? alpha : 0;
      for (int i = 0; i < 4; ++i) {
        G4TwoVector const shrunk = 0.7 * corners[i];
        corners.push_back(shrunk);
        corners.back().rotate(twist);
      }
      return new G4GenericTrap("arb8", z, corners);
    }
  }
}

G4VSolid* RandomSolids::round(double size) {
  auto const length = [&] { return size * between(0.6, 1); };
  auto const [r, s, z] = std::array{length(), length(), length()};
  double const bore = chance(0.4) ? 0 : between(0.2, 0.7);
  auto const [start, width] = span();
  switch (below(11)) {
    case 0:
      return new G4Tubs("tube", bore * r, r, z, start, width);
    case 1:
      return new G4Cons("cone", bore * r, r, bore * s / 2, s, z, start, width);
    case 2: {
      double const north = chance(0.5) ? 0 : between(0.2, 2);
      return new G4Sphere("shell", bore * r, r, start, width, north, between(0.8, 4));
    }
    case 3:
      return new G4Orb("orb", r);
    case 4:
      // Geant4 takes all of a torus that spans phi = 0 for its surface.
      return new G4Torus("torus", bore * s / 2, s / 2, r, between(0, twopi - width), width);
    case 5: {
      return new G4CutTubs("cut tube", bore * r, r, z, start, width,
                           G4ThreeVector(0.2, -0.1, -1).unit(), G4ThreeVector(0.1, 0.25, 1).unit());
    }
    case 6:
      return new G4EllipticalTube("oval tube", r, s / 2, z);
    case 7:
      return new G4Ellipsoid("ellipsoid", r, s, z, -bore * z, 2 * bore * z);
    case 8:
      return new G4EllipticalCone("oval cone", r / size / 2, s / size / 3, z, (0.5 + bore) * z);
    case 9:
      return new G4Paraboloid("paraboloid", z, bore * r, r);
    default:
      return new G4Hype("hype", bore * r, r, bore / 2, 0.5, z);
  }
}

G4VSolid* RandomSolids::outlined(double size) {
  auto const part = [&](double low, double high) { return size * between(low, high); };
  auto const [start, width] = span();
  int const sides = 3 + static_cast<int>(below(5));
  std::array const planes{-size, part(-0.5, 0), part(0.1, 0.5), size};
  std::array const inner{0.0, part(0, 0.2), part(0, 0.2), part(0, 0.2)};
  std::array const outer{part(0.3, 0.7), part(0.3, 0.7), part(0.3, 0.7), part(0.3, 0.7)};
  // The inner wall comes to a point.
  std::array const r{part(0.5, 0.7), size, size, part(0.5, 0.7), part(0, 0.3)};
  std::array const z{-size, -size, size, size, part(-0.5, 0.5)};
  switch (below(5)) {
    case 0:
      return new G4Polycone("planes", start, width, 4, planes.data(), inner.data(), outer.data());
    case 1:
      return new G4Polycone("corners", start, width, 5, r.data(), z.data());
    case 2:
      return new G4GenericPolycone("generic", start, width, 5, r.data(), z.data());
    case 3: {
      return new G4Polyhedra("prism", start, width, sides, 4, planes.data(), inner.data(),
                             outer.data());
    }
    default:
      return new G4Polyhedra("cornered prism", start, width, sides, 5, r.data(), z.data());
  }
}

G4VSolid* RandomSolids::faceted(double size) {
  if (chance(0.5)) {
    std::vector<G4TwoVector> star;
    for (int i = 0; i < 7; ++i) {
      star.emplace_back(size * between(0.4, 1), 0).rotate(-twopi * i / 7);
    }
    std::vector<G4ExtrudedSolid::ZSection> sections{{-size, {}, 1}, {size / 3, {}, 1}};
    if (chance(0.5)) sections.emplace_back(size, G4TwoVector(size / 5, -size / 7), 0.6);
    return new G4ExtrudedSolid("star", star, sections);
  }
  std::array<G4ThreeVector, 4> const base{
      {{-size, -size, -size}, {size, -size, -size}, {size, size / 2, -size}, {-size, size, -size}}};
  G4ThreeVector const apex{size * between(-1, 1), size * between(-1, 1), size};
  auto* const pyramid = new G4TessellatedSolid("pyramid");
  pyramid->AddFacet(new G4QuadrangularFacet(base[3], base[2], base[1], base[0], ABSOLUTE));
  for (int i = 0; i < 4; ++i) {
    pyramid->AddFacet(
        new G4TriangularFacet(base[i], base[(i + 1) % 4] - base[i], apex - base[i], RELATIVE));
  }
  pyramid->SetSolidClosed(true);
  return pyramid;
}

}  // namespace showerbench
