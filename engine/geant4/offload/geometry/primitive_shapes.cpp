#include "geant4/offload/geometry/primitive_shapes.hpp"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4CutTubs.hh>
#include <G4Ellipsoid.hh>
#include <G4EllipticalCone.hh>
#include <G4EllipticalTube.hh>
#include <G4ExtrudedSolid.hh>
#include <G4GenericPolycone.hh>
#include <G4GenericTrap.hh>
#include <G4Hype.hh>
#include <G4Orb.hh>
#include <G4Para.hh>
#include <G4Paraboloid.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4Sphere.hh>
#include <G4TessellatedSolid.hh>
#include <G4Tet.hh>
#include <G4Torus.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4Tubs.hh>

#include "geometry/solids/quadric_shapes.hpp"
#include "geometry/solids/trap_shapes.hpp"
#include "io/gdml/solids/angles.hpp"
#include "io/gdml/solids/mesh_repair.hpp"

namespace shower::g4 {
namespace {

double in_cm(double length) { return length / CLHEP::cm; }

std::optional<model::Wedge> segment_of(auto const& solid) {
  return wedge_of(solid.GetStartPhiAngle(), solid.GetDeltaPhiAngle());
}

std::optional<model::Wedge> opening_of(auto const& solid) {
  return wedge_of(solid.GetStartPhi(), solid.GetEndPhi() - solid.GetStartPhi());
}

/// The centre of the face at +z of a trap or para.
Vec3d top_of(auto const& solid) {
  Vec3d const axis = from_geant4(solid.GetSymAxis());
  return in_cm(solid.GetZHalfLength()) * Vec3d{axis.x / axis.z, axis.y / axis.z, 1};
}

/// The corners are what Geant4 navigates. The planes that it derives from them may be another
/// shape.
std::vector<model::Corner> outline_of(auto const& solid, double radial_factor = 1) {
  std::vector<model::Corner> outline;
  for (int i = 0; i < solid.GetNumRZCorner(); ++i) {
    outline.push_back({radial_factor * in_cm(solid.GetCorner(i).r), in_cm(solid.GetCorner(i).z)});
  }
  return outline;
}

/// By half lengths, in Geant4's units.
model::Trapezoid trapezoid(Vec3d center, double y, double low_x, double high_x, double shear) {
  return {center, 2 * in_cm(y), 2 * in_cm(low_x), 2 * in_cm(high_x), shear};
}

model::Shape shape_of(G4Box const& box) {
  return model::Box{
      {in_cm(box.GetXHalfLength()), in_cm(box.GetYHalfLength()), in_cm(box.GetZHalfLength())}};
}

model::Shape shape_of(G4Tubs const& tube) {
  double const inner = in_cm(tube.GetInnerRadius());
  double const outer = in_cm(tube.GetOuterRadius());
  return model::Cone{in_cm(tube.GetZHalfLength()), inner, outer, inner, outer, segment_of(tube)};
}

model::Shape shape_of(G4Cons const& cone) {
  return model::Cone{in_cm(cone.GetZHalfLength()),       in_cm(cone.GetInnerRadiusMinusZ()),
                     in_cm(cone.GetOuterRadiusMinusZ()), in_cm(cone.GetInnerRadiusPlusZ()),
                     in_cm(cone.GetOuterRadiusPlusZ()),  segment_of(cone)};
}

model::Shape shape_of(G4Trd const& trd) {
  Vec3d const top{0, 0, in_cm(trd.GetZHalfLength())};
  return model::between_trapezoids(
      trapezoid(-top, trd.GetYHalfLength1(), trd.GetXHalfLength1(), trd.GetXHalfLength1(), 0),
      trapezoid(top, trd.GetYHalfLength2(), trd.GetXHalfLength2(), trd.GetXHalfLength2(), 0));
}

model::Shape shape_of(G4Trap const& trap) {
  return model::between_trapezoids(
      trapezoid(-top_of(trap), trap.GetYHalfLength1(), trap.GetXHalfLength1(),
                trap.GetXHalfLength2(), trap.GetTanAlpha1()),
      trapezoid(top_of(trap), trap.GetYHalfLength2(), trap.GetXHalfLength3(),
                trap.GetXHalfLength4(), trap.GetTanAlpha2()));
}

model::Shape shape_of(G4Para const& para) {
  auto const end = [&](Vec3d center) {
    return trapezoid(center, para.GetYHalfLength(), para.GetXHalfLength(), para.GetXHalfLength(),
                     para.GetTanAlpha());
  };
  return model::between_trapezoids(end(-top_of(para)), end(top_of(para)));
}

model::Shape shape_of(G4Tet const& tet) {
  std::vector<G4ThreeVector> const vertices = tet.GetVertices();
  auto const at = [&](int index) { return from_geant4(vertices[index], CLHEP::cm); };
  return model::Hexahedron{{at(0), at(1), at(2), at(2), at(3), at(3), at(3), at(3)}};
}

model::Shape shape_of(G4GenericTrap const& trap) {
  model::Arb8Vertices vertices{};
  for (int i = 0; i < 8; ++i) {
    // Geant4 keeps them clockwise.
    G4TwoVector const vertex = trap.GetVertex((i & 4) | (-i & 3));
    vertices[i] = {in_cm(vertex.x()), in_cm(vertex.y()),
                   (i < 4 ? -1 : 1) * in_cm(trap.GetZHalfLength())};
  }
  return model::generic_trap(vertices);
}

template<class Solid>
requires std::same_as<Solid, G4Polycone> || std::same_as<Solid, G4GenericPolycone> model::Shape
shape_of(Solid const& polycone) {
  return model::Polycone{outline_of(polycone), opening_of(polycone)};
}

model::Shape shape_of(G4Polyhedra const& polyhedra) {
  model::Wedge const span = opening_of(polyhedra).value_or(
      model::Wedge{gdml::azimuth(polyhedra.GetStartPhi()), 2 * pi<>});
  int const sides = polyhedra.GetNumSide();
  if (span.width / sides >= pi<> * (1 - gdml::turn_tolerance)) {
    throw InputError("each side of the G4Polyhedra '{}' must span less than 180 degrees",
                     plain_name(polyhedra.GetName()));
  }
  // Geant4's r reaches to the corners, and the engine's to the sides.
  return model::Polyhedra{outline_of(polyhedra, gdml::sincos(span.width / sides / 2).cos), sides,
                          span};
}

model::Shape shape_of(G4ExtrudedSolid const& solid) {
  auto const point = [](G4TwoVector const& at) {
    return model::Point2{in_cm(at.x()), in_cm(at.y())};
  };
  model::Extrusion extrusion;
  for (G4TwoVector const& corner : solid.GetPolygon()) extrusion.outline.push_back(point(corner));
  for (G4ExtrudedSolid::ZSection const& section : solid.GetZSections()) {
    extrusion.sections.push_back({in_cm(section.fZ), point(section.fOffset), section.fScale});
  }
  return extrusion;
}

model::Shape shape_of(G4TessellatedSolid const& solid) {
  model::Mesh mesh;
  for (int i = 0; i < solid.GetNumberOfFacets(); ++i) {
    G4VFacet const& facet = *solid.GetFacet(i);
    auto const at = [&](int index) { return from_geant4(facet.GetVertex(index), CLHEP::cm); };
    for (int last = 2; last < facet.GetNumberOfVertices(); ++last) {
      mesh.triangles.push_back({at(0), at(last - 1), at(last)});
    }
  }
  if (gdml::close_mesh(mesh) > 0.99 || mesh.triangles.size() < 4) {
    throw InputError("the facets of the solid '{}' enclose no volume", plain_name(solid.GetName()));
  }
  return mesh;
}

model::Shape shape_of(G4Sphere const& sphere) {
  model::Sphere shape{in_cm(sphere.GetInnerRadius()), in_cm(sphere.GetOuterRadius()), std::nullopt,
                      std::nullopt, segment_of(sphere)};
  double const start = gdml::to_turns(sphere.GetStartThetaAngle());
  double const end = gdml::to_turns(sphere.GetStartThetaAngle() + sphere.GetDeltaThetaAngle());
  if (start > gdml::turn_tolerance) shape.theta_start = 2 * pi<> * start;
  if (end < 0.5 - gdml::turn_tolerance) shape.theta_end = 2 * pi<> * end;
  return shape;
}

model::Shape shape_of(G4Orb const& orb) {
  return model::Sphere{0, in_cm(orb.GetRadius()), std::nullopt, std::nullopt, std::nullopt};
}

model::Shape shape_of(G4Torus const& torus) {
  return model::Torus{in_cm(torus.GetRmin()), in_cm(torus.GetRmax()), in_cm(torus.GetRtor()),
                      wedge_of(torus.GetSPhi(), torus.GetDPhi())};
}

model::Shape shape_of(G4CutTubs const& tube) {
  return model::cut_tube(in_cm(tube.GetInnerRadius()), in_cm(tube.GetOuterRadius()),
                         in_cm(tube.GetZHalfLength()), unit(from_geant4(tube.GetLowNorm())),
                         unit(from_geant4(tube.GetHighNorm())), segment_of(tube));
}

model::Shape shape_of(G4EllipticalTube const& tube) {
  return model::elliptical_tube({in_cm(tube.GetDx()), in_cm(tube.GetDy()), in_cm(tube.GetDz())});
}

model::Shape shape_of(G4Ellipsoid const& solid) {
  return model::ellipsoid({in_cm(solid.GetDx()), in_cm(solid.GetDy()), in_cm(solid.GetDz())},
                          in_cm(solid.GetZBottomCut()), in_cm(solid.GetZTopCut()));
}

model::Shape shape_of(G4EllipticalCone const& cone) {
  return model::elliptical_cone({cone.GetSemiAxisX(), cone.GetSemiAxisY()}, in_cm(cone.GetZMax()),
                                in_cm(std::min(cone.GetZTopCut(), cone.GetZMax())));
}

model::Shape shape_of(G4Paraboloid const& solid) {
  return model::paraboloid(in_cm(solid.GetRadiusMinusZ()), in_cm(solid.GetRadiusPlusZ()),
                           in_cm(solid.GetZHalfLength()));
}

model::Shape shape_of(G4Hype const& hype) {
  return model::hyperbolic_tube(in_cm(hype.GetInnerRadius()), in_cm(hype.GetOuterRadius()),
                                gdml::tan(hype.GetInnerStereo()), gdml::tan(hype.GetOuterStereo()),
                                in_cm(hype.GetZHalfLength()));
}

template<class Known, class... Others>
std::optional<model::Shape> shape_among(G4VSolid const& solid, SolidClasses& classes) {
  if (Known const* const known = classes.as<Known>(solid)) return shape_of(*known);
  if constexpr (sizeof...(Others) > 0) return shape_among<Others...>(solid, classes);
  return std::nullopt;
}

}  // namespace

std::optional<model::Shape> primitive_shape(G4VSolid const& solid, SolidClasses& classes) {
  // An extruded solid is also a tessellated one.
  return shape_among<G4Box, G4Tubs, G4Cons, G4Trd, G4Trap, G4Para, G4Tet, G4GenericTrap, G4Polycone,
                     G4GenericPolycone, G4Polyhedra, G4ExtrudedSolid, G4TessellatedSolid, G4Sphere,
                     G4Orb, G4Torus, G4CutTubs, G4EllipticalTube, G4Ellipsoid, G4EllipticalCone,
                     G4Paraboloid, G4Hype>(solid, classes);
}

std::optional<model::Wedge> wedge_of(double start, double width) {
  double const turns = gdml::to_turns(width);
  if (turns >= 1 - gdml::turn_tolerance) return std::nullopt;
  return model::Wedge{gdml::azimuth(start), 2 * pi<> * turns};
}

}  // namespace shower::g4
