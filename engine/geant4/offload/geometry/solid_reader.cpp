#include "geant4/offload/geometry/solid_reader.hpp"

#include <G4DisplacedSolid.hh>
#include <G4IntersectionSolid.hh>
#include <G4MultiUnion.hh>
#include <G4ReflectedSolid.hh>
#include <G4ScaledSolid.hh>
#include <G4SubtractionSolid.hh>
#include <G4UnionSolid.hh>

#include "geant4/offload/geometry/primitive_shapes.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower::g4 {
namespace {

/// The mirror image in z, which is how `G4ReflectionFactory` reflects, of the shapes that replicas
/// usually slice. They then have no pose, and their slices are simple too.
std::optional<model::Shape> mirrored_in_z(model::Shape shape) {
  if (std::holds_alternative<model::Box>(shape)) return shape;
  auto* const cone = std::get_if<model::Cone>(&shape);
  if (cone == nullptr) return std::nullopt;
  std::swap(cone->inner_low, cone->inner_high);
  std::swap(cone->outer_low, cone->outer_high);
  return shape;
}

}  // namespace

Body SolidReader::read(G4VSolid const& solid, bool changes) {
  if (auto const known = known_.find(&solid); known != known_.end()) {
    // A mesh is long to read, and once closed it stays as it is.
    if (!changes || std::holds_alternative<model::Mesh>(shapes_[known->second.solid])) {
      return known->second;
    }
  }
  Body const body = read_anew(solid, changes);
  return known_[&solid] = body;
}

std::size_t SolidReader::unmoved(std::string const& name, Body const& body) {
  if (is_identity(body.pose)) return body.solid;
  return shapes_.add(name, model::Compound{{{body.solid, body.pose}}});
}

Body SolidReader::read_anew(G4VSolid const& solid, bool changes) {
  if (auto shape = primitive_shape(solid, classes_)) {
    return {shapes_.add(solid.GetName(), std::move(*shape))};
  }
  if (auto const* const displaced = classes_.as<G4DisplacedSolid>(solid)) {
    return moved(solid, transform_of(displaced->GetTransform()),
                 read(*displaced->GetConstituentMovedSolid(), changes));
  }
  // Despite its name, the direct transformation is the one that Geant4 applies to a track.
  if (auto const* const reflected = classes_.as<G4ReflectedSolid>(solid)) {
    return moved(solid, transform_of(reflected->GetDirectTransform3D()),
                 read(*reflected->GetConstituentMovedSolid(), changes));
  }
  if (auto shape = composite_shape(solid, changes)) {
    return {shapes_.add(solid.GetName(), std::move(*shape))};
  }
  throw InputError(
      "it has no solid like '{}', a {}; build it from other solids of Geant4, or from facets",
      plain_name(solid.GetName()), std::string(solid.GetEntityType()));
}

Body SolidReader::moved(G4VSolid const& solid, model::Transform const& back,
                        Body const& constituent) {
  model::Transform const pose = inverse(rectify_(back, solid.GetName())) * constituent.pose;
  if (pose.rotation == scaling({1, 1, -1}) && pose.translation == Vec3d{0, 0, 0}) {
    if (auto image = mirrored_in_z(shapes_[constituent.solid])) {
      return {shapes_.add(solid.GetName(), std::move(*image))};
    }
  }
  return {constituent.solid, pose};
}

std::optional<model::Shape> SolidReader::composite_shape(G4VSolid const& solid, bool changes) {
  auto const operand = [&](G4VSolid const* part, model::Transform const& place = {}) {
    Body const body = read(*part, changes);
    return model::Operand{body.solid, place * body.pose};
  };
  auto const boolean = [&](model::Operation operation) {
    return model::Boolean{operation, operand(solid.GetConstituentSolid(0)),
                          operand(solid.GetConstituentSolid(1))};
  };
  if (classes_.as<G4UnionSolid>(solid)) return boolean(model::Operation::unite);
  if (classes_.as<G4SubtractionSolid>(solid)) return boolean(model::Operation::subtract);
  if (classes_.as<G4IntersectionSolid>(solid)) return boolean(model::Operation::intersect);
  if (auto const* const nodes = classes_.as<G4MultiUnion>(solid)) {
    model::Compound compound;
    for (int i = 0; i < nodes->GetNumberOfSolids(); ++i) {
      compound.parts.push_back(
          operand(nodes->GetSolid(i),
                  rectify_(transform_of(nodes->GetTransformation(i)), solid.GetName())));
    }
    if (compound.parts.empty()) {
      throw InputError("the G4MultiUnion '{}' has no node", plain_name(solid.GetName()));
    }
    return compound;
  }
  if (auto const* const scaled = classes_.as<G4ScaledSolid>(solid)) {
    G4Scale3D const scale = scaled->GetScaleTransform();
    std::size_t const part = unmoved(solid.GetName(), read(*scaled->GetUnscaledSolid(), changes));
    return model::Compound{{{part, {}, {scale.xx(), scale.yy(), scale.zz()}}}};
  }
  return std::nullopt;
}

}  // namespace shower::g4
