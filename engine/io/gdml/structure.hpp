#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "geometry/model.hpp"
#include "io/gdml/catalog.hpp"
#include "io/gdml/copies/slicing.hpp"
#include "io/gdml/materials.hpp"
#include "io/gdml/solids/solids.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// A `<physvol>`, or one copy of a `<paramvol>`, in half the memory of a `model::Placement`.
struct Daughter {
  static constexpr std::uint32_t own_solid = UINT32_MAX;

  std::uint32_t volume = 0;
  std::uint32_t solid = own_solid;
  int copy = 0;
  Vec3<std::int8_t> mirror{1, 1, 1};
  Vec3d position{0, 0, 0};
  Vec3d angles{0, 0, 0};

  [[nodiscard]] model::Transform transform() const;
};

struct SlicedDaughter {
  std::size_t volume = 0;
  Slicing slicing;
};

/// A `<volume>` or `<assembly>` as it is written. Its indices refer to the file's definitions.
struct VolumeDefinition {
  Element source;
  std::string name;
  std::size_t solid = 0;
  std::size_t material = 0;
  std::vector<Daughter> daughters{};
  std::vector<SlicedDaughter> sliced{};
  double imprints = 0;  ///< Its daughters, and all that lies in the assemblies among them.
  std::uint16_t levels_below = 0;
  std::uint16_t assembly_levels = 0;  ///< Its own included; 0 for a volume.
  bool sensitive = false;
  bool has_z_slices = false;  ///< In it, or anywhere below.

  [[nodiscard]] bool is_assembly() const { return assembly_levels > 0; }
};

/// The `<structure>` sections of a file and its modules.
class Structure {
 public:
  /// Reads the module that a `<file>` names, and gives the volume to place.
  using ModuleReader = std::function<std::size_t(Element file)>;

  Structure(Defines& defines, Materials& materials, Solids& solids, GdmlUse use,
            ModuleReader read_module)
      : defines_(defines),
        use_(use),
        materials_(materials),
        solids_(solids),
        read_module_(std::move(read_module)),
        volumes_(defines) {}

  void read(Element element);

  /// The volume, never an assembly, that an attribute names.
  [[nodiscard]] std::size_t resolve(Element reference, std::string_view attribute = "ref") const;

  [[nodiscard]] std::size_t resolve_world(Element world) const;

  /// The volume of that name, or else all that differ from it only in a `0x...` suffix.
  [[nodiscard]] std::vector<std::size_t> find_loosely(std::string_view name) const;

  /// A volume's name in results.
  [[nodiscard]] std::string_view plain_name(std::size_t volume) const;

  VolumeDefinition const& operator[](std::size_t index) const { return volumes_[index]; }

 private:
  VolumeDefinition read_volume(Element element);
  VolumeDefinition read_assembly(Element element);
  void read_physvol(Element element, VolumeDefinition& mother);
  void read_slices(Element element, VolumeDefinition& mother);
  void guard_geant4(std::size_t volume) const;
  void read_paramvol(Element element, VolumeDefinition& mother);
  bool read_pose(Element element, Daughter& daughter, bool in_assembly) const;
  [[nodiscard]] std::size_t resolve_daughter(Element reference, Element mother) const;
  [[nodiscard]] std::optional<std::size_t> find_assembly(Element reference,
                                                         std::string_view attribute) const;
  void measure(VolumeDefinition& mother) const;

  Defines& defines_;
  GdmlUse use_;
  Materials& materials_;
  Solids& solids_;
  ModuleReader read_module_;
  Catalog<VolumeDefinition> volumes_;
  /// Those whose names have an address, by the rest; and those that have any `0x`, by their stem.
  NameMap<std::vector<std::size_t>> by_short_name_;
  NameMap<std::vector<std::size_t>> by_stem_;
  std::map<Document const*, NameMap<std::size_t>> assemblies_;  ///< Each file has its own.
};

}  // namespace shower::gdml
