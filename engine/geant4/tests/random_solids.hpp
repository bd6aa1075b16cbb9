#pragma once

#include <G4Transform3D.hh>
#include <G4VSolid.hh>

#include "geant4/offload/geometry/own_random.hpp"

namespace showerbench {

class RandomSolids : public shower::g4::OwnRandom {
 public:
  static constexpr int deepest = 2;  ///< Of booleans within booleans.

  using OwnRandom::OwnRandom;

  /// Each lies within `radius` of its origin.
  G4VSolid* solid(double radius, int depth = deepest);
  G4VSolid* primitive(double radius);

  double between(double low, double high) { return low + (high - low) * fraction(); }
  bool chance(double share) { return fraction() < share; }
  /// None, a right angle, or any.
  G4Transform3D turn();
  /// A turn, and a shift by at most `shift`.
  G4Transform3D move(double shift);
  G4Transform3D mirror();

  struct Span {
    double start;
    double width;
  };

  Span span();

 private:
  G4VSolid* flat(double size);
  G4VSolid* round(double size);
  G4VSolid* outlined(double size);
  G4VSolid* faceted(double size);
};

}  // namespace showerbench
