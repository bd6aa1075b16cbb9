#include "geant4/app/field.hpp"

#include <G4ChordFinder.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4UniformMagField.hh>
#include <G4VSolid.hh>
#include <algorithm>
#include <vector>

#include "field/field_map.hpp"
#include "field/propagate.hpp"
#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

class MappedField final : public G4MagneticField {
 public:
  MappedField(FieldMap const& map, double scale) : map_(map.view()), scale_(scale) {}

  void GetFieldValue(double const point[4], double* field) const override {
    Vec3d const tesla = map_.at(from_geant4({point[0], point[1], point[2]}, CLHEP::cm));
    for (int axis = 0; axis < 3; ++axis) field[axis] = scale_ * tesla[axis] * CLHEP::tesla;
  }

 private:
  FieldMapView map_;
  double scale_;
};

/// The median depth of a solid under the points that a few rays hit. A bounding box alone would not
/// show a thin shell, such as a beam pipe.
double thickness_of(G4VSolid const& solid) {
  G4ThreeVector low;
  G4ThreeVector high;
  solid.BoundingLimits(low, high);
  G4ThreeVector const size = high - low;
  std::vector<double> depths;
  for (int axis = 0; axis < 3; ++axis) {
    for (auto const& [u, v] : {std::pair{0.47, 0.53}, {0.19, 0.37}, {0.79, 0.29}, {0.61, 0.83}}) {
      G4ThreeVector start = low;
      start[axis] -= size[axis];
      start[(axis + 1) % 3] += u * size[(axis + 1) % 3];
      start[(axis + 2) % 3] += v * size[(axis + 2) % 3];
      G4ThreeVector direction;
      direction[axis] = 1;
      double const distance = solid.DistanceToIn(start, direction);
      if (distance >= kInfinity) continue;
      G4ThreeVector const hit = start + distance * direction;
      if (solid.Inside(hit) != kSurface) continue;
      depths.push_back(solid.DistanceToOut(hit, -solid.SurfaceNormal(hit)));
    }
  }
  std::erase(depths, 0);
  std::ranges::sort(depths);
  double const median = depths.empty() ? kInfinity : depths[(depths.size() - 1) / 2];
  return std::min({median, size.x(), size.y(), size.z()});
}

/// The typical thickness of the thinnest solid of any logical volume, in Geant4's units.
double least_thickness() {
  double least = kInfinity;
  for (G4LogicalVolume const* const logical : *G4LogicalVolumeStore::GetInstance()) {
    least = std::min(least, thickness_of(*logical->GetSolid()));
  }
  return least;
}

}  // namespace

G4MagneticField* make_field(Problem const& problem) {
  if (problem.field_map) return new MappedField(*problem.field_map, problem.field_scale);
  G4ThreeVector const value = to_geant4(problem.field_scale * problem.field, CLHEP::tesla);
  return value.mag2() == 0 ? nullptr : new G4UniformMagField(value);
}

void configure(G4FieldManager& manager, G4MagneticField* field) {
  using CLHEP::mm;
  manager.SetDetectorField(field);
  manager.SetChordFinder(new G4ChordFinder(field, 1e-5 * mm));
  // A track may miss a volume that it enters by less than a chord's sagitta. However thin that is,
  // 1 um loses only what grazes it within 5 mrad, on a circle of 10 cm.
  static double const thinnest = least_thickness();
  double const engines = max_sagitta * CLHEP::cm;
  manager.GetChordFinder()->SetDeltaChord(std::clamp(thinnest / 10, 1e-3 * mm, engines));
  manager.SetDeltaIntersection(std::clamp(thinnest / 10, 1e-6 * mm, 1e-4 * mm));
  manager.SetDeltaOneStep(0.01 * mm);
  set_accuracy(manager, Accuracy::usual);
}

void set_accuracy(G4FieldManager& manager, Accuracy accuracy) {
  constexpr double finest = 1e-9;
  // Geant4 refuses a least tolerance above the greatest, even for a moment.
  manager.SetMinimumEpsilonStep(finest);
  manager.SetMaximumEpsilonStep(accuracy == Accuracy::usual ? 1e-3 : finest);
  if (accuracy == Accuracy::usual) manager.SetMinimumEpsilonStep(1e-5);
}

}  // namespace shower::g4
