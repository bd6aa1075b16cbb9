#pragma once

#include <vector>

#include "geometry/solids/solids.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower {

/// A detector's solids, each with the navigator's form of it if it is a primitive.
struct SolidLists {
  std::vector<model::Solid> const& models;
  std::vector<Solid> const& stored;
  std::vector<Bounds> const& bounds;
};

/// Appends the program of a boolean or compound solid. A run of unions, or of subtractions, becomes
/// one list, sorted into a hierarchy of boxes. Throws `InputError` if the programs grow too long.
void compile_boolean(SolidLists const& solids, std::size_t index, std::vector<BooleanStep>& steps,
                     std::vector<Operand>& operands);

}  // namespace shower
