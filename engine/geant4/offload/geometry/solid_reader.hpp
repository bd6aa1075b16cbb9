#pragma once

#include <unordered_map>

#include "geant4/offload/geometry/shape_list.hpp"
#include "geant4/offload/geometry/solid_classes.hpp"
#include "geant4/offload/geometry/transforms.hpp"

namespace shower::g4 {

/// A Geant4 solid, as one of the engine's that is moved. A displaced or reflected solid so costs a
/// track no more than a placement does.
struct Body {
  std::size_t solid = 0;
  model::Transform pose{};  ///< From the frame of the engine's solid to that of Geant4's.
};

class SolidReader {
 public:
  SolidReader(ShapeList& shapes, Rectifier& rectify) : shapes_(shapes), rectify_(rectify) {}

  /// `changes` is for a parameterisation's solid, which may be another shape each time.
  /// Throws `InputError` if the engine has no such solid.
  Body read(G4VSolid const& solid, bool changes);

  /// As one of the engine's solids, in the frame of Geant4's.
  std::size_t unmoved(std::string const& name, Body const& body);

 private:
  Body read_anew(G4VSolid const& solid, bool changes);
  std::optional<model::Shape> composite_shape(G4VSolid const& solid, bool changes);
  /// `back` takes a point of the moved solid to the frame of its constituent.
  Body moved(G4VSolid const& solid, model::Transform const& back, Body const& constituent);

  ShapeList& shapes_;
  Rectifier& rectify_;
  SolidClasses classes_;
  std::unordered_map<G4VSolid const*, Body> known_;
};

}  // namespace shower::g4
