#include "io/gdml/structure.hpp"

#include <algorithm>
#include <optional>

#include "io/gdml/angles.hpp"
#include "io/gdml/limits.hpp"

namespace shower::gdml {

void Structure::read(Element element) {
  std::string_view const tag = element.tag();
  if (tag == "skinsurface" || tag == "bordersurface") return;  // Only optical photons see them.
  if (tag != "volume" && tag != "assembly") element.refuse();
  std::string_view const name = element.required("name");
  std::size_t const index = volumes_.add(name, [&] {
    if (tag == "assembly") element.fail("this version does not support assemblies");
    return read_volume(element);
  });
  by_short_name_[without_address(name)].push_back(index);
}

std::vector<std::size_t> Structure::find_loosely(std::string_view name) const {
  if (auto const index = volumes_.find(name)) return {*index};
  auto const found = by_short_name_.find(without_address(name));
  return found == by_short_name_.end() ? std::vector<std::size_t>{} : found->second;
}

Structure::Definition Structure::read_volume(Element element) {
  std::string_view const name = element.required("name");
  std::optional<std::size_t> solid;
  std::optional<std::size_t> material;
  std::vector<model::Placement> daughters;
  std::size_t depth = 1;
  for (Element const child : element.children()) {
    std::string_view const tag = child.tag();
    if (tag == "solidref") {
      solid = solids_.resolve(child);
    } else if (tag == "materialref") {
      material = materials_.resolve(child);
    } else if (tag == "physvol") {
      daughters.push_back(read_placement(child, name));
      depth = std::max(depth, 1 + volumes_[daughters.back().volume].depth);
    } else if (tag != "auxiliary") {
      child.refuse();
    }
  }
  if (!solid || !material) element.fail("it needs a <solidref> and a <materialref>");
  if (depth > max_volume_depth) {
    element.fail("volumes are nested deeper than the limit of {}", max_volume_depth);
  }
  return {{without_address(name), *solid, *material, {}, std::move(daughters)}, depth};
}

model::Placement Structure::read_placement(Element element, std::string_view mother) {
  std::optional<std::size_t> volume;
  Vec3d position{0, 0, 0};
  Vec3d angles{0, 0, 0};
  Vec3d scale{1, 1, 1};
  for (Element const child : element.children()) {
    std::string_view const tag = child.tag();
    if (tag == "volumeref") {
      if (child.required("ref") == mother && !volumes_.find(mother)) {
        child.fail("the volume '{}' contains itself", mother);
      }
      volume = resolve(child);
    } else if (tag == "position" || tag == "positionref") {
      position = defines_.position(child);
    } else if (tag == "rotation" || tag == "rotationref") {
      angles = defines_.rotation(child);
    } else if (tag == "scale" || tag == "scaleref") {
      scale = defines_.scale(child);
      if (max_component(abs(abs(scale) - Vec3d{1, 1, 1})) > 1e-9) {
        child.fail("a placement can mirror but not stretch: each factor must be 1 or -1");
      }
    } else {
      child.refuse();
    }
  }
  if (!volume) element.fail("it needs a <volumeref>");

  // The daughter is mirrored first. The angles turn the frame, so the daughter turns the other way.
  auto const sign = [](double factor) { return math::copysign(1.0, factor); };
  Matrix3<double> const mirror{{sign(scale.x), 0, 0}, {0, sign(scale.y), 0}, {0, 0, sign(scale.z)}};
  return {*volume, {rotation_matrix(angles).transposed() * mirror, position}};
}

}  // namespace shower::gdml
