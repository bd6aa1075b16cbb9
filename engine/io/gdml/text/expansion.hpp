#pragma once

#include <vector>

#include "geometry/model.hpp"
#include "io/gdml/regions.hpp"
#include "io/gdml/solids/solids.hpp"
#include "io/gdml/structure.hpp"

namespace shower::gdml {

/// The volumes that the `<world>` element reaches, with assemblies and slices as plain placements.
/// A volume appears once for each set of cuts and each solid that it is given, and once more if a
/// mirror renumbers slices in it. Solids and materials keep the file's indices.
std::vector<model::Volume> expand_volumes(Element world, Structure const& structure,
                                          Regions const& regions, Solids& solids);

}  // namespace shower::gdml
