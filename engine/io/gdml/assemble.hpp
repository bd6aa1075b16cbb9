#pragma once

#include "geometry/model.hpp"
#include "io/gdml/materials.hpp"
#include "io/gdml/regions.hpp"
#include "io/gdml/solids.hpp"
#include "io/gdml/structure.hpp"

namespace shower::gdml {

/// Gathers what the volume named by the `<world>` element uses. A volume that is reached under
/// different cuts appears once for each.
model::Detector assemble(Element world, Materials const& materials, Solids const& solids,
                         Structure const& structure, Regions const& regions);

}  // namespace shower::gdml
