#include "io/gdml/solids/solids.hpp"

#include <algorithm>
#include <optional>

#include "geometry/tree/bounds.hpp"
#include "io/gdml/limits.hpp"
#include "io/gdml/solids/primitives.hpp"

namespace shower::gdml {
namespace {

std::optional<model::Operation> find_operation(std::string_view tag) {
  if (tag == "union") return model::Operation::unite;
  if (tag == "subtraction") return model::Operation::subtract;
  if (tag == "intersection") return model::Operation::intersect;
  return std::nullopt;
}

Vec3d checked_scale(Element source, Vec3d scale) {
  if (max_component(abs(scale)) > max_scale || -max_component(-abs(scale)) < 1 / max_scale) {
    source.fail("the size of each scale factor must be from {:g} to {:g}", 1 / max_scale,
                max_scale);
  }
  return scale;
}

/// Of the solids whose faces may far outnumber their XML elements.
double face_total(model::Shape const& shape) {
  auto const size = [](auto const& list) { return static_cast<double>(list.size()); };
  if (auto const* solid = std::get_if<model::Polycone>(&shape)) return size(solid->outline);
  if (auto const* solid = std::get_if<model::Polyhedra>(&shape)) {
    return size(solid->outline) * solid->sides;
  }
  auto const* solid = std::get_if<model::Extrusion>(&shape);
  return solid == nullptr ? 0 : size(solid->outline) * (size(solid->sections) - 1);
}

}  // namespace

void Solids::read(Element element) {
  if (element.tag() == "define") {
    defines_.read_section(element);
  } else if (element.tag() != "opticalsurface") {
    element.spend(Resource::solids, 1);
    tags_.push_back(element.tag());
    solids_.add(element, [&] { return measure(element, read_solid(element)); });
  }
}

model::Solid Solids::read_solid(Element element) {
  std::string name = defines_.name(element, "name");
  try {
    return {without_address(name), read_shape(element)};
  } catch (LimitError const&) {
    throw;
  } catch (OversizeError const& error) {
    if (involves_geant4(use_)) throw LimitError("{}", error.what());
    throw;
  } catch (InputError const&) {
    if (use_ != GdmlUse::geant4) throw;
    // Geant4 builds it or refuses it, and is then asked for its shape by this name.
    constexpr double speck = 1e-6;
    return {std::move(name), model::Box{{speck, speck, speck}}, true};
  }
}

std::size_t Solids::add(Element source, model::Shape shape) {
  source.spend(Resource::solids, 1);
  tags_.push_back(source.tag());
  return solids_.add_unnamed(source, [&] {
    return measure(source, {std::string(source.tag()), std::move(shape)});
  });
}

model::Shape Solids::read_shape(Element element) {
  std::string_view const tag = element.tag();
  if (auto const operation = find_operation(tag)) return read_boolean(element, *operation);
  if (tag == "multiUnion") return read_multi_union(element);
  if (tag == "scaledSolid") return read_scaled(element);
  if (tag == "reflectedSolid") return read_reflected(element);
  return read_primitive(element, defines_);
}

Solids::Definition Solids::measure(Element element, model::Solid solid) const {
  Definition definition{std::move(solid)};
  element.spend(Resource::faces, face_total(definition.solid.shape));
  std::size_t primitives = 0;
  model::for_each_operand(definition.solid.shape, [&](model::Operand const& operand) {
    definition.depth = std::max(definition.depth, 1 + solids_[operand.solid].depth);
    primitives += solids_[operand.solid].primitives;
  });
  definition.primitives = std::max(definition.primitives, primitives);
  if (definition.depth > max_boolean_depth) {
    element.fail("booleans are nested deeper than the limit of {}", max_boolean_depth);
  }
  if (definition.primitives > max_boolean_primitives) {
    element.fail("it is made of more than the limit of {} solids", max_boolean_primitives);
  }
  return definition;
}

model::Boolean Solids::read_boolean(Element element, model::Operation operation) {
  std::optional<std::size_t> first;
  std::optional<std::size_t> second;
  Move first_move;
  Move second_move;
  for (Element const child : element.children()) {
    std::string_view const tag = child.tag();
    if (tag == "first") {
      first = resolve(child);
    } else if (tag == "second") {
      second = resolve(child);
    } else if (!read_move(child, "", second_move) && !read_move(child, "first", first_move)) {
      child.refuse();
    }
  }
  if (!first || !second) element.fail("it needs a <first> and a <second>");
  return {operation, {*first, first_move.transform}, {*second, second_move.transform}};
}

model::Compound Solids::read_multi_union(Element element) {
  model::Compound compound;
  for (Element const node : element.children()) {
    if (node.tag() != "multiUnionNode") node.refuse();
    std::optional<std::size_t> solid;
    Move move;
    for (Element const child : node.children()) {
      if (child.tag() == "solid") {
        solid = resolve(child);
      } else if (!read_move(child, "", move)) {
        child.refuse();
      }
    }
    if (!solid) node.fail("it needs a <solid>");
    compound.parts.push_back({*solid, move.transform});
  }
  if (compound.parts.empty()) element.fail("it needs a <multiUnionNode>");
  return compound;
}

model::Compound Solids::read_scaled(Element element) {
  std::optional<std::size_t> solid;
  Vec3d scale{1, 1, 1};
  for (Element const child : element.children()) {
    if (child.tag() == "solidref") {
      solid = resolve(child);
    } else if (child.tag() == "scale" || child.tag() == "scaleref") {
      scale = checked_scale(child, defines_.scale(child));
    } else {
      child.refuse();
    }
  }
  if (!solid) element.fail("it needs a <solidref>");
  return {{{*solid, {}, scale}}};
}

model::Compound Solids::read_reflected(Element element) {
  element.expect_attributes(
      {"name", "lunit", "aunit", "solid", "sx", "sy", "sz", "rx", "ry", "rz", "dx", "dy", "dz"});
  std::size_t const solid = solids_.resolve(element, "solid", "solid");
  Dimensions const move(element, defines_);
  Vec3d const signs{move.number("sx", 1), move.number("sy", 1), move.number("sz", 1)};
  if (abs(signs) != Vec3d{1, 1, 1}) {
    element.fail("sx, sy and sz must each be 1 or -1: to stretch a solid, use a <scaledSolid>");
  }
  // Geant4 applies the transformation to the track, which moves the solid by its inverse.
  Matrix3<double> const given =
      rotation_matrix({move.angle("rx"), move.angle("ry"), move.angle("rz")}) * scaling(signs);
  Vec3d const shift{move.coordinate("dx"), move.coordinate("dy"), move.coordinate("dz")};
  return {{{solid, {given.transposed(), -given.transposed_times(shift)}}}};
}

// Geant4 turns an operand by these angles, where it turns a placed volume by their inverse.
bool Solids::read_move(Element element, std::string_view prefix, Move& move) {
  if (!element.tag().starts_with(prefix)) return false;
  std::string_view const tag = element.tag().substr(prefix.size());
  if (tag == "position" || tag == "positionref") {
    move.transform.translation = defines_.position(element, move.transform.translation);
  } else if (tag == "rotation" || tag == "rotationref") {
    move.angles = defines_.rotation(element, move.angles);
    move.transform.rotation = rotation_matrix(move.angles);
  } else {
    return false;
  }
  return true;
}

}  // namespace shower::gdml
