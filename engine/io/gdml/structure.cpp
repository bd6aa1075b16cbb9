#include "io/gdml/structure.hpp"

#include <algorithm>

#include "geometry/tree/bounds.hpp"
#include "io/gdml/copies/parameters.hpp"
#include "io/gdml/limits.hpp"
#include "io/gdml/solids/angles.hpp"

namespace shower::gdml {

model::Transform Daughter::transform() const {
  // The daughter is mirrored first. The angles turn the frame, so the daughter turns the other way.
  return {rotation_matrix(angles).transposed() * scaling(vec3_cast<double>(mirror)), position};
}

void Structure::read(Element element) {
  std::string_view const tag = element.tag();
  if (tag == "volume") {
    element.spend(Resource::written_volumes, 1);
    std::size_t const index = volumes_.add(element, [&] { return read_volume(element); });
    std::string const name = defines_.name(element, "name");
    if (address_start(name) < name.size()) by_short_name_[without_address(name)].push_back(index);
    if (geant4_stem(name) != trim(name)) by_stem_[std::string(geant4_stem(name))].push_back(index);
    if (involves_geant4(use_)) guard_geant4(index);
  } else if (tag == "assembly") {
    std::string const name(trim(defines_.name(element, "name")));
    std::size_t const index = volumes_.add_unnamed(element, [&] { return read_assembly(element); });
    assemblies_[&element.document()].try_emplace(name, index);
  } else if (tag != "skinsurface" && tag != "bordersurface") {  // Only optical photons see them.
    element.refuse();
  }
}

/// Geant4 builds every volume, with its assemblies and replicas, though the world may not use it.
void Structure::guard_geant4(std::size_t index) const {
  VolumeDefinition const& volume = volumes_[index];
  double copies = volume.imprints - static_cast<double>(volume.daughters.size());
  for (SlicedDaughter const& daughter : volume.sliced) copies += daughter.slicing.count;
  volume.source.spend(Resource::written_placements, copies);
}

std::optional<std::size_t> Structure::find_assembly(Element reference,
                                                    std::string_view attribute) const {
  auto const file = assemblies_.find(&reference.document());
  if (file == assemblies_.end()) return std::nullopt;
  return find_in(file->second, trim(defines_.name(reference, attribute)));
}

std::size_t Structure::resolve(Element reference, std::string_view attribute) const {
  if (find_assembly(reference, attribute) && !volumes_.find(defines_.name(reference, attribute))) {
    reference.fail("'{}' is an assembly, and a volume is needed", reference.required(attribute));
  }
  return volumes_.resolve(reference, "volume", attribute);
}

// Geant4 looks for the world after it has cut the addresses off the names.
std::size_t Structure::resolve_world(Element world) const {
  std::vector<std::size_t> const found = find_loosely(defines_.name(world, "ref"));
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
  auto const gather = [&](auto const& suffixed, std::string_view start) {
    auto found = find_in(suffixed, start).value_or(std::vector<std::size_t>());
    if (auto const index = volumes_.find(start)) found.push_back(*index);
    return found;
  };
  std::vector<std::size_t> const found = gather(by_short_name_, without_address(name));
  return found.empty() ? gather(by_stem_, geant4_stem(name)) : found;
}

// ROOT leaves the first of its name as it is, and counts the others from 1.
std::string_view Structure::plain_name(std::size_t volume) const {
  std::string_view const name = volumes_[volume].name;
  std::string_view const first = without_counter(name);
  bool const is_counted =
      first != name && volumes_.find(first) && volumes_.find(fmt::format("{}0x1", first));
  return is_counted ? first : name;
}

VolumeDefinition Structure::read_volume(Element element) {
  VolumeDefinition volume{element, without_address(defines_.name(element, "name"))};
  std::optional<std::size_t> solid;
  std::optional<std::size_t> material;
  defines_.for_each_child(element, [&](Element child) {
    std::string_view const tag = child.tag();
    if (tag == "physvol") {
      read_physvol(child, volume);
    } else if (tag == "solidref") {
      solid = solids_.resolve(child);
    } else if (tag == "materialref") {
      material = materials_.resolve(child);
    } else if (tag == "replicavol" || tag == "divisionvol") {
      read_slices(child, volume);
    } else if (tag == "paramvol") {
      read_paramvol(child, volume);
    } else if (tag == "auxiliary") {
      volume.sensitive |= child.attribute("auxtype") == "SensDet";
    } else {
      child.ignore();
    }
  });
  if (!solid) element.fail("it needs a <solidref>");
  volume.solid = *solid;
  volume.material = material ? *material : materials_.absent(element);
  measure(volume);
  return volume;
}

VolumeDefinition Structure::read_assembly(Element element) {
  VolumeDefinition assembly{element, {}};
  assembly.assembly_levels = 1;
  if (auto const loop = element.child("loop"))
    loop->warn("it is written out, though Geant4 alone would skip a loop in an assembly");
  defines_.for_each_child(element, [&](Element child) {
    if (child.tag() == "physvol") {
      read_physvol(child, assembly);
    } else if (child.tag() != "auxiliary") {
      child.ignore();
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
bool Structure::read_pose(Element element, Daughter& daughter, bool in_assembly) const {
  std::string_view const tag = element.tag();
  if (tag == "position" || tag == "positionref") {
    daughter.position = defines_.position(element, daughter.position);
  } else if (tag == "rotation" || tag == "rotationref") {
    daughter.angles = defines_.rotation(element, daughter.angles);
  } else if (tag == "scale" || tag == "scaleref") {
    Vec3d const scale = defines_.scale(element, vec3_cast<double>(daughter.mirror));
    if (double const volume = scale.x * scale.y * scale.z;
        max_component(abs(abs(scale) - Vec3d{1, 1, 1})) > 1e-8) {
      if (volume == 0 || (volume < 0 && !in_assembly)) {
        element.fail("a placement can mirror but not stretch: each factor must be 1 or -1");
      }
      element.warn("as by Geant4, the stretch is dropped; a <scaledSolid> stretches a solid");
    }
    auto const sign = [](double factor) -> std::int8_t { return factor < 0 ? -1 : 1; };
    daughter.mirror = {sign(scale.x), sign(scale.y), sign(scale.z)};
  } else {
    return false;
  }
  return true;
}

void Structure::read_physvol(Element element, VolumeDefinition& mother) {
  element.spend(Resource::written_placements, 1);
  Daughter daughter;
  daughter.copy = defines_.integer(element, "copynumber");
  std::optional<std::size_t> volume;
  for (Element const child : element.children()) {
    if (child.tag() == "volumeref") {
      volume = find_assembly(child, "ref");
      if (!volume) volume = resolve_daughter(child, mother.source);
    } else if (child.tag() == "file") {
      volume = read_module_(child);
    } else if (!read_pose(child, daughter, mother.is_assembly())) {
      child.refuse();
    }
  }
  if (!volume) return element.warn("it has no <volumeref> or <file>; as by Geant4, it is ignored");
  daughter.volume = static_cast<std::uint32_t>(*volume);
  mother.daughters.push_back(daughter);
}

void Structure::read_slices(Element element, VolumeDefinition& mother) {
  element.spend(Resource::written_placements, 1);
  bool const is_replica = element.tag() == "replicavol";
  for (std::string_view const tag : {"volumeref", is_replica ? "replicate_along_axis" : ""}) {
    if (tag.empty() || element.child(tag)) continue;
    return element.warn("it has no <{}>; as by Geant4, it is ignored", tag);
  }
  mother.sliced.push_back({resolve_daughter(element.required_child("volumeref"), mother.source),
                           (is_replica ? read_replica : read_division)(element, defines_)});
}

/// As in Geant4, the copies count from 0 in their order, whatever `number` and `ncopies` say.
void Structure::read_paramvol(Element element, VolumeDefinition& mother) {
  auto const volume = static_cast<std::uint32_t>(
      resolve_daughter(element.required_child("volumeref"), mother.source));
  ParameterisedSolids solids(defines_, solids_);
  std::string_view const kind = solids_.tag(volumes_[volume].solid);
  int copies = 0;
  auto const read_copy = [&](Element parameters) {
    if (parameters.tag() != "parameters") return parameters.ignore();
    parameters.spend(Resource::written_placements, 1);
    Daughter& daughter = mother.daughters.emplace_back();
    daughter.volume = volume;
    daughter.copy = copies++;
    for (Element const child : parameters.children()) {
      if (read_pose(child, daughter, false)) continue;
      if (child.tag().ends_with("_dimensions") && !ParameterisedSolids::can_resize(kind)) {
        child.warn("as by Geant4, it is ignored: a <{}> keeps its shape", kind);
        continue;
      }
      daughter.solid = static_cast<std::uint32_t>(solids.read(child));
      if (involves_geant4(use_) && !child.tag().starts_with(kind) && kind != "genericPolyhedra") {
        child.fail("Geant4 would apply these numbers to the volume's <{}>; make the two alike",
                   kind);
      }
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
