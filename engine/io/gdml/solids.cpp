#include "io/gdml/solids.hpp"

#include <algorithm>
#include <optional>

#include "io/gdml/angles.hpp"
#include "io/gdml/limits.hpp"
#include "io/gdml/primitives.hpp"

namespace shower::gdml {
namespace {

std::optional<model::Operation> find_operation(std::string_view tag) {
  if (tag == "union") return model::Operation::unite;
  if (tag == "subtraction") return model::Operation::subtract;
  if (tag == "intersection") return model::Operation::intersect;
  return std::nullopt;
}

}  // namespace

void Solids::read(Element element) {
  if (element.tag() == "define") {
    defines_.read_section(element);
  } else if (element.tag() != "opticalsurface") {
    element.spend(Resource::solids, 1);
    solids_.add(element, [&] { return read_solid(element); });
  }
}

std::size_t Solids::add(Element source, model::Shape shape) {
  source.spend(Resource::solids, 1);
  return solids_.add_unnamed(source, [&] {
    return Definition{{std::string(source.tag()), std::move(shape)}};
  });
}

Solids::Definition Solids::read_solid(Element element) {
  std::string const name = without_address(defines_.name(element, "name"));
  auto const operation = find_operation(element.tag());
  if (!operation) return {{name, read_primitive(element, defines_)}};

  model::Boolean const boolean = read_boolean(element, *operation);
  Definition const& first = solids_[boolean.first.solid];
  Definition const& second = solids_[boolean.second.solid];
  Definition const definition{{name, boolean},
                              1 + std::max(first.depth, second.depth),
                              first.primitives + second.primitives};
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
  model::Transform first_transform;
  model::Transform second_transform;
  // Geant4 turns an operand by these angles, where it turns a placed volume by their inverse.
  for (Element const child : element.children()) {
    std::string_view const tag = child.tag();
    if (tag == "first") {
      first = resolve(child);
    } else if (tag == "second") {
      second = resolve(child);
    } else if (tag == "position" || tag == "positionref") {
      second_transform.translation = defines_.position(child);
    } else if (tag == "rotation" || tag == "rotationref") {
      second_transform.rotation = rotation_matrix(defines_.rotation(child));
    } else if (tag == "firstposition" || tag == "firstpositionref") {
      first_transform.translation = defines_.position(child);
    } else if (tag == "firstrotation" || tag == "firstrotationref") {
      first_transform.rotation = rotation_matrix(defines_.rotation(child));
    } else {
      child.refuse();
    }
  }
  if (!first || !second) element.fail("it needs a <first> and a <second>");
  return {operation, {*first, first_transform}, {*second, second_transform}};
}

}  // namespace shower::gdml
