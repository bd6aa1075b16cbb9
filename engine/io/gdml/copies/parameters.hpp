#pragma once

#include <cstddef>

#include "io/gdml/name_map.hpp"
#include "io/gdml/solids/solids.hpp"
#include "io/gdml/values/defines.hpp"

namespace shower::gdml {

/// The solids of a `<paramvol>`'s copies. Those of equal dimensions share one.
class ParameterisedSolids {
 public:
  ParameterisedSolids(Defines& defines, Solids& solids) : defines_(defines), solids_(solids) {}

  /// Whether a solid of this tag has such an element.
  static bool can_resize(std::string_view solid);

  /// The solid that an element such as `<box_dimensions>` gives.
  std::size_t read(Element dimensions);

 private:
  Defines& defines_;
  Solids& solids_;
  NameMap<std::size_t> by_values_;
};

}  // namespace shower::gdml
