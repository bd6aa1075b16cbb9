#pragma once

#include <cstddef>
#include <functional>

#include "geometry/model.hpp"
#include "io/gdml/copies/slicing.hpp"
#include "io/gdml/solids/solids.hpp"

namespace shower::gdml {

struct Slice {
  model::Shape shape;
  model::Transform transform;
};

struct Slices {
  int count = 0;
  bool alike = false;  ///< All have one shape.
  std::function<Slice(int copy)> make;
};

/// Cuts the solid `mother`. As in Geant4, the solid that the file gives the slices plays no part.
Slices cut(Slicing const& slicing, std::size_t mother, Solids& solids);

}  // namespace shower::gdml
