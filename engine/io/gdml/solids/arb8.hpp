#pragma once

#include "io/gdml/solids/dimensions.hpp"

/// The reader of the solid between two quadrilaterals, whose sides may be twisted.
namespace shower::gdml {

model::Shape read_arb8(Dimensions const& arb8);

}  // namespace shower::gdml
