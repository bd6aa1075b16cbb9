#pragma once

#include "geometry/solids/solid_store.hpp"
#include "geometry/surfaces/logic.hpp"
#include "geometry/surfaces/surface_table.hpp"

namespace shower::surfaces {

/// Turns a detector's solids into logic over the surfaces of a table.
class Translator {
 public:
  /// Of `solids` it uses only the bounds.
  Translator(model::Detector const& detector, SolidStore const& solids, SurfaceTable& table)
      : detector_(detector), solids_(solids), table_(table) {}

  /// Throws `InputError`, with the name, for a solid or an operand that it cannot express.
  Logic translate(std::size_t solid);

 private:
  class Part;

  model::Detector const& detector_;
  SolidStore const& solids_;
  SurfaceTable& table_;
  std::size_t faces_ = 0;
};

}  // namespace shower::surfaces
