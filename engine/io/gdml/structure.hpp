#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "geometry/model.hpp"
#include "io/gdml/catalog.hpp"
#include "io/gdml/defines.hpp"
#include "io/gdml/materials.hpp"
#include "io/gdml/solids.hpp"

namespace shower::gdml {

/// The `<structure>` sections. A volume's indices refer to the file's definitions, used or not.
class Structure {
 public:
  Structure(Defines& defines, Materials& materials, Solids const& solids)
      : defines_(defines), materials_(materials), solids_(solids) {}

  void read(Element element);

  [[nodiscard]] std::size_t resolve(Element reference) const {
    return volumes_.resolve(reference, "volume");
  }

  /// The volume of that name, or else all that differ from it only in a `0x...` suffix.
  [[nodiscard]] std::vector<std::size_t> find_loosely(std::string_view name) const;

  model::Volume const& operator[](std::size_t index) const { return volumes_[index].volume; }

 private:
  struct Definition {
    model::Volume volume;
    std::size_t depth = 1;  ///< Levels of volumes, its own included.
  };

  Definition read_volume(Element element);
  model::Placement read_placement(Element element, std::string_view mother);

  Defines& defines_;
  Materials& materials_;
  Solids const& solids_;
  Catalog<Definition> volumes_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_short_name_;
};

}  // namespace shower::gdml
