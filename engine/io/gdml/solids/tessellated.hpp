#pragma once

#include "io/gdml/solids/dimensions.hpp"

/// The reader of solids that are given by their facets.
namespace shower::gdml {

model::Shape read_tessellated(Dimensions const& tessellated);

}  // namespace shower::gdml
