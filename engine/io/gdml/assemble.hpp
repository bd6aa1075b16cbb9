#pragma once

#include "geometry/model.hpp"
#include "io/gdml/materials.hpp"
#include "io/gdml/regions.hpp"
#include "io/gdml/solids/solids.hpp"
#include "io/gdml/structure.hpp"

namespace shower::gdml {

/// Gathers what the volume named by the `<world>` element uses.
model::Detector assemble(Element world, Materials const& materials, Solids& solids,
                         Structure const& structure, Regions const& regions);

}  // namespace shower::gdml
