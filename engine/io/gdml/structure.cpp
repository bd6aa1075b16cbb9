#include "io/gdml/structure.hpp"

#include <algorithm>

#include "io/gdml/angles.hpp"
#include "io/gdml/limits.hpp"
#include "io/gdml/parameters.hpp"

namespace shower::gdml {

model::Transform Daughter::transform() const {
  // The daughter is mirrored first. The angles turn the frame, so the daughter turns the other way.
  Vec3d const signs = vec3_cast<double>(mirror);
  Matrix3<double> const mirroring{{signs.x, 0, 0}, {0, signs.y, 0}, {0, 0, signs.z}};
  return {rotation_matrix(angles).transposed() * mirroring, position};
}

void Structure::read(Element element) {
  std::string_view const tag = element.tag();
  if (tag == "volume") {
    element.spend(Resource::written_volumes, 1);
    std::size_t const index = volumes_.add(element, [&] { return read_volume(element); });
    std::string const name = defines_.name(element, "name");
    if (without_address(name) != name) by_short_name_[without_address(name)].push_back(index);
  } else if (tag == "assembly") {
    std::string const name = defines_.name(element, "name");
    std::size_t const index = volumes_.add_unnamed(element, [&] { return read_assembly(element); });
    assemblies_[&element.document()].try_emplace(name, index);
  } else if (tag != "skinsurface" && tag != "bordersurface") {  // Only optical photons see them.
    element.refuse();
  }
}

std::optional<std::size_t> Structure::find_assembly(Element reference,
                                                    std::string_view attribute) const {
  auto const file = assemblies_.find(&reference.document());
  if (file == assemblies_.end()) return std::nullopt;
  auto const found = file->second.find(defines_.name(reference, attribute));
  return found == file->second.end() ? std::nullopt : std::optional(found->second);
}

std::size_t Structure::resolve(Element reference, std::string_view attribute) const {
  if (find_assembly(reference, attribute) && !volumes_.find(defines_.name(reference, attribute))) {
    reference.fail("'{}' is an assembly, and a volume is needed", reference.required(attribute));
  }
  return volumes_.resolve(reference, "volume", attribute);
}

// Geant4 looks for the world after it has cut the addresses off the names.
std::size_t Structure::resolve_world(Element world) const {
  std::vector<std::size_t> const found = find_loosely(world.required("ref"));
  return found.size() == 1 ? found.front() : resolve(world);
}

std::size_t Structure::resolve_daughter(Element reference, Element mother) const {
  std::string const name = defines_.name(reference, "ref");
  if (auto const index = volumes_.find(name)) return *index;
  if (name == defines_.name(mother, "name")) {
    reference.fail("the {} '{}' contains itself", mother.tag(), name);
  }
  return resolve(reference);
}

std::vector<std::size_t> Structure::find_loosely(std::string_view name) const {
  if (auto const index = volumes_.find(name)) return {*index};
  std::vector<std::size_t> found;
  std::string const short_name = without_address(name);
  if (by_short_name_.contains(short_name)) found = by_short_name_.at(short_name);
  if (auto const index = volumes_.find(short_name)) found.push_back(*index);
  return found;
}

VolumeDefinition Structure::read_volume(Element element) {
  VolumeDefinition volume{element, without_address(defines_.name(element, "name"))};
  std::optional<std::size_t> solid;
  std::optional<std::size_t> material;
  defines_.for_each_child(element, [&](Element child) {
    std::string_view const tag = child.tag();
    if (tag == "physvol") {
      volume.daughters.push_back(read_physvol(child, element));
    } else if (tag == "solidref") {
      solid = solids_.resolve(child);
    } else if (tag == "materialref") {
      material = materials_.resolve(child);
    } else if (tag == "replicavol" || tag == "divisionvol") {
      child.spend(Resource::written_placements, 1);
      auto const read_slicing = tag == "replicavol" ? read_replica : read_division;
      volume.sliced.push_back({repeated_volume(child, element), read_slicing(child, defines_)});
    } else if (tag == "paramvol") {
      read_paramvol(child, volume);
    } else if (tag == "auxiliary") {
      volume.sensitive |= child.attribute("auxtype") == "SensDet";
    } else if (tag.ends_with("ref")) {
      // Such as <visref>, of an extended schema. It cannot be a misspelt daughter.
      child.warn("as by Geant4, it is ignored");
    } else {
      child.refuse();
    }
  });
  if (!solid || !material) element.fail("it needs a <solidref> and a <materialref>");
  volume.solid = *solid;
  volume.material = *material;
  measure(volume);
  return volume;
}

VolumeDefinition Structure::read_assembly(Element element) {
  VolumeDefinition assembly{element, {}};
  assembly.assembly_levels = 1;
  defines_.for_each_child(element, [&](Element child) {
    if (child.tag() == "physvol") {
      assembly.daughters.push_back(read_physvol(child, element));
    } else if (child.tag() != "auxiliary") {
      child.refuse();
    }
  });
  measure(assembly);
  return assembly;
}

void Structure::measure(VolumeDefinition& mother) const {
  auto const include = [&](VolumeDefinition const& daughter) {
    mother.levels_below = std::max<std::uint16_t>(
        mother.levels_below, daughter.levels_below + (daughter.is_assembly() ? 0 : 1));
    mother.has_z_slices |= daughter.has_z_slices;
    if (mother.is_assembly()) {
      mother.assembly_levels =
          std::max<std::uint16_t>(mother.assembly_levels, daughter.assembly_levels + 1);
    }
  };
  for (SlicedDaughter const& daughter : mother.sliced) {
    include(volumes_[daughter.volume]);
    mother.has_z_slices |= daughter.slicing.axis == Axis::z;
  }
  for (Daughter const& daughter : mother.daughters) {
    VolumeDefinition const& placed = volumes_[daughter.volume];
    include(placed);
    mother.imprints += 1 + (placed.is_assembly() ? placed.imprints : 0);
  }
  if (mother.levels_below >= max_volume_depth) {
    mother.source.fail("volumes are nested deeper than the limit of {}", max_volume_depth);
  }
  if (mother.assembly_levels > max_assembly_depth) {
    mother.source.fail("assemblies are nested deeper than the limit of {}", max_assembly_depth);
  }
}

/// Takes a position, rotation or scale. False for any other element.
bool Structure::read_pose(Element element, Daughter& daughter) const {
  std::string_view const tag = element.tag();
  if (tag == "position" || tag == "positionref") {
    daughter.position = defines_.position(element);
  } else if (tag == "rotation" || tag == "rotationref") {
    daughter.angles = defines_.rotation(element);
  } else if (tag == "scale" || tag == "scaleref") {
    Vec3d const scale = defines_.scale(element);
    if (max_component(abs(abs(scale) - Vec3d{1, 1, 1})) > 1e-9) {
      element.fail("a placement can mirror but not stretch: each factor must be 1 or -1");
    }
    auto const sign = [](double factor) -> std::int8_t { return factor < 0 ? -1 : 1; };
    daughter.mirror = {sign(scale.x), sign(scale.y), sign(scale.z)};
  } else {
    return false;
  }
  return true;
}

Daughter Structure::read_physvol(Element element, Element mother) {
  element.spend(Resource::written_placements, 1);
  Daughter daughter;
  daughter.copy = defines_.integer(element, "copynumber");
  std::optional<std::size_t> volume;
  for (Element const child : element.children()) {
    if (child.tag() == "volumeref") {
      volume = find_assembly(child, "ref");
      if (!volume) volume = resolve_daughter(child, mother);
    } else if (child.tag() == "file") {
      volume = read_module_(child);
    } else if (!read_pose(child, daughter)) {
      child.refuse();
    }
  }
  if (!volume) element.fail("it needs a <volumeref> or a <file>");
  daughter.volume = static_cast<std::uint32_t>(*volume);
  return daughter;
}

/// The volume of a replica, division or parameterisation.
std::size_t Structure::repeated_volume(Element element, Element mother) const {
  for (Element const child : element.children()) {
    if (child.tag() == "volumeref") return resolve_daughter(child, mother);
  }
  element.fail("it needs a <volumeref>");
}

/// As in Geant4, the copies count from 0 in their order, whatever `number` and `ncopies` say.
void Structure::read_paramvol(Element element, VolumeDefinition& mother) {
  auto const volume = static_cast<std::uint32_t>(repeated_volume(element, mother.source));
  ParameterisedSolids solids(defines_, solids_);
  int copies = 0;
  auto const read_copy = [&](Element parameters) {
    if (parameters.tag() != "parameters") parameters.refuse();
    parameters.spend(Resource::written_placements, 1);
    Daughter& daughter = mother.daughters.emplace_back();
    daughter.volume = volume;
    daughter.copy = copies++;
    for (Element const child : parameters.children()) {
      if (!read_pose(child, daughter))
        daughter.solid = static_cast<std::uint32_t>(solids.read(child));
    }
  };
  defines_.for_each_child(element, [&](Element child) {
    if (child.tag() == "parameterised_position_size") {
      defines_.for_each_child(child, read_copy);
    } else if (child.tag() != "volumeref") {
      read_copy(child);
    }
  });
  if (copies == 0) element.fail("it needs <parameters> for one copy at least");
}

}  // namespace shower::gdml
