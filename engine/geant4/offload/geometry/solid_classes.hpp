#pragma once

#include <G4VSolid.hh>
#include <map>
#include <typeindex>

#include "core/error.hpp"
#include "geant4/offload/convert.hpp"
#include "geant4/offload/geometry/own_random.hpp"

namespace shower::g4 {

/// Tells the class of a solid. A program's own subclass may only add a name or a constructor, or it
/// may be another shape, so its answers are compared with those of Geant4's class.
class SolidClasses {
 public:
  /// Null if the solid is no `Known`. Throws `InputError` for a subclass with another shape.
  template<class Known>
  Known const* as(G4VSolid const& solid) {
    auto const* const known = dynamic_cast<Known const*>(&solid);
    if (known != nullptr && typeid(solid) != typeid(Known) && !answers_as_its_base(*known)) {
      throw InputError(
          "the solid '{}' is of the program's own subclass of {}, which changes its shape; build "
          "it from Geant4's solids",
          plain_name(solid.GetName()), std::string(known->Known::GetEntityType()));
    }
    return known;
  }

 private:
  template<class Known>
  bool answers_as_its_base(Known const& solid) {
    G4ThreeVector low;
    G4ThreeVector high;
    solid.Known::BoundingLimits(low, high);
    G4ThreeVector own_low;
    G4ThreeVector own_high;
    solid.BoundingLimits(own_low, own_high);
    auto const same = [](double a, double b) { return std::abs(a - b) < 1e-6 * CLHEP::mm; };
    // The code is the class's, so its later objects need fewer trials.
    for (int left = 1 + 50'000 / ++tried_[typeid(solid)]; left > 0; --left) {
      G4ThreeVector const margin = (left % 4 == 0 ? 1 : 0.05) * (high - low);
      G4ThreeVector const point = left % 2 == 0 ? random_.point(low - margin, high + margin)
                                                : random_.point(own_low, own_high);
      G4ThreeVector const way = random_.direction();
      EInside const side = solid.Known::Inside(point);
      if (solid.Inside(point) != side) return false;
      if (side == kOutside &&
          !same(solid.DistanceToIn(point, way), solid.Known::DistanceToIn(point, way))) {
        return false;
      }
      bool convex = false;
      G4ThreeVector normal;
      if (side == kInside &&
          !same(solid.DistanceToOut(point, way, true, &convex, &normal),
                solid.Known::DistanceToOut(point, way, true, &convex, &normal))) {
        return false;
      }
    }
    return true;
  }

  OwnRandom random_{0};
  std::map<std::type_index, int> tried_;
};

}  // namespace shower::g4
