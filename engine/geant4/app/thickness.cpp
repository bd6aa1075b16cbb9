#include "geant4/app/thickness.hpp"

#include <G4LogicalVolumeStore.hh>
#include <G4VSolid.hh>
#include <algorithm>
#include <vector>

namespace shower::g4 {
namespace {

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

}  // namespace

double least_thickness() {
  double least = kInfinity;
  for (G4LogicalVolume const* const logical : *G4LogicalVolumeStore::GetInstance()) {
    least = std::min(least, thickness_of(*logical->GetSolid()));
  }
  return least;
}

}  // namespace shower::g4
